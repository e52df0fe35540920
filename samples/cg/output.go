package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gopar/gopar/samples/sparse"
)

// An output is a vector and the file that it goes to, or "" for none.
type output struct {
	name   string
	values []float64
}

// writeAll replaces the files, but only once all of them are complete on disk.
func writeAll(outputs ...output) error {
	var drafts []*draft
	for _, out := range outputs {
		if out.name == "" {
			continue
		}
		d, err := newDraft(out.name)
		if err != nil {
			return cannotWrite(out.name, err)
		}
		defer d.discard()
		if err := d.write(out.values); err != nil {
			return cannotWrite(out.name, err)
		}
		drafts = append(drafts, d)
	}
	for _, d := range drafts {
		if err := d.commit(); err != nil {
			return cannotWrite(d.target, err)
		}
	}
	return nil
}

// checkWritable tries out the files that writeAll would replace, and leaves them as they are.
func checkWritable(names ...string) error {
	for _, name := range names {
		if name == "" || isStream(name) {
			continue
		}
		d, err := newDraft(name)
		if err != nil {
			return cannotWrite(name, err)
		}
		d.discard()
	}
	return nil
}

// cannotWrite names the user's file in place of the temporary one.
func cannotWrite(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("%s: cannot write the file: %w", name, err)
}

// A draft is a temporary file beside its target, or a stream that is written directly.
type draft struct {
	file   *os.File
	target string // "" for a stream
}

func newDraft(name string) (*draft, error) {
	if stream := standardStream(name); stream != nil {
		return &draft{file: stream}, nil
	}
	if isStream(name) {
		file, err := os.OpenFile(name, os.O_WRONLY, 0)
		return &draft{file: file}, err
	}
	target := resolve(name)
	old, err := os.Stat(target)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case err == nil && old.IsDir():
		return nil, errors.New("it is a directory")
	case err == nil && old.Mode().Perm()&0o222 == 0:
		return nil, errors.New("it is read-only")
	}
	// Unlike os.CreateTemp, this leaves a new file's mode to the umask.
	file, err := os.OpenFile(filepath.Join(filepath.Dir(target), ".cg-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	return &draft{file, target}, nil
}

func (d *draft) write(values []float64) error {
	if err := sparse.WriteVector(d.file, values); err != nil || d.target == "" {
		return err
	}
	return errors.Join(d.file.Sync(), d.file.Close())
}

func (d *draft) commit() error {
	if d.target == "" {
		return nil
	}
	return os.Rename(d.file.Name(), d.target)
}

// discard removes what is left of the temporary file, which is nothing after commit.
func (d *draft) discard() {
	if d.target != "" {
		_, _ = d.file.Close(), os.Remove(d.file.Name())
	}
}

// isStream reports whether name is a pipe, a device or the program's own
// output, none of which may be replaced.
func isStream(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir() || standardStream(name) != nil
}

// standardStream returns standard output or error if name is that, as /dev/stdout is.
func standardStream(name string) *os.File {
	if named, err := os.Stat(name); err == nil {
		for _, stream := range []*os.File{os.Stdout, os.Stderr} {
			if info, err := stream.Stat(); err == nil && os.SameFile(named, info) {
				return stream
			}
		}
	}
	return nil
}

// resolve follows symbolic links, so that they survive the file's replacement.
func resolve(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

// overwrites reports whether writing the file name would replace the file other.
func overwrites(name, other string) bool {
	if name == "" || other == "" || isStream(name) {
		return false
	}
	name, other = resolve(name), resolve(other)
	folder, err := os.Stat(filepath.Dir(name))
	otherFolder, otherErr := os.Stat(filepath.Dir(other))
	return err == nil && otherErr == nil && os.SameFile(folder, otherFolder) && filepath.Base(name) == filepath.Base(other)
}
