// Package diskcache keeps compiled programs from one run to the next, for all drivers.
package diskcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// A Cache is a folder of compiled programs. It only saves time, so its failures are not errors:
// an entry that is missing, damaged or cannot be written is compiled again.
type Cache struct{ dir string }

// ForUser returns the cache in gopar/kernels under the user's cache folder, or one that keeps nothing.
func ForUser() Cache {
	dir, err := os.UserCacheDir()
	if err != nil {
		return Cache{}
	}
	return Cache{filepath.Join(dir, "gopar", "kernels")}
}

// A Key names an entry.
type Key string

// KeyOf returns the key for all that a compiled program depends on: source, options, compiler and device.
func KeyOf(parts ...string) Key {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write(fmt.Appendf(nil, "%d:%s", len(part), part))
	}
	return Key(hex.EncodeToString(hash.Sum(nil)))
}

// Load returns the entry for key, or nil.
func (c Cache) Load(key Key) []byte {
	if c.dir == "" {
		return nil
	}
	entry, err := os.ReadFile(filepath.Join(c.dir, string(key)))
	if err != nil || len(entry) <= sha256.Size {
		return nil
	}
	// Drivers may crash on a damaged program, so each entry starts with its checksum.
	program := entry[sha256.Size:]
	if sum := sha256.Sum256(program); !bytes.Equal(sum[:], entry[:sha256.Size]) {
		return nil
	}
	return program
}

// Store sets the entry for key. Other processes see the whole entry or none.
func (c Cache) Store(key Key, program []byte) {
	if c.dir == "" || os.MkdirAll(c.dir, 0o700) != nil {
		return
	}
	file, err := os.CreateTemp(c.dir, "partial-")
	if err != nil {
		return
	}
	sum := sha256.Sum256(program)
	_, err = file.Write(append(sum[:], program...))
	if errors.Join(err, file.Close()) != nil || os.Rename(file.Name(), filepath.Join(c.dir, string(key))) != nil {
		_ = os.Remove(file.Name())
	}
}
