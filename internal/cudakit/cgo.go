package cudakit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// cgo is how the go command will compile and link C.
type cgo struct {
	compiler, compilerFlags, linkerFlags []string
	scratch                              string
}

func readCgo(scratch string) (cgo, error) {
	out, err := exec.Command("go", "env", "-json", "GOOS", "CC", "CGO_ENABLED", "CGO_CFLAGS", "CGO_LDFLAGS").Output()
	var env map[string]string
	if err == nil {
		err = json.Unmarshal(out, &env)
	}
	switch {
	case err != nil:
		return cgo{}, fmt.Errorf("cannot run go env: %w", err)
	case env["GOOS"] != "linux":
		return cgo{}, fmt.Errorf("CUDA builds are for Linux, not %s; use -target cpu", env["GOOS"])
	case env["CGO_ENABLED"] != "1":
		return cgo{}, errors.New("a CUDA build needs cgo; install a C compiler, and set CGO_ENABLED=1")
	}
	c := cgo{splitWords(env["CC"]), splitWords(env["CGO_CFLAGS"]), splitWords(env["CGO_LDFLAGS"]), scratch}
	if _, err := exec.LookPath(c.compiler[0]); err != nil {
		return cgo{}, fmt.Errorf("a CUDA build needs a C compiler; install one, or set CC: %w", err)
	}
	return c, nil
}

func (c cgo) prepend(compilerFlags, linkerFlags []string) cgo {
	c.compilerFlags, c.linkerFlags = slices.Concat(compilerFlags, c.compilerFlags), slices.Concat(linkerFlags, c.linkerFlags)
	return c
}

func (c cgo) env() []string {
	return []string{"CGO_CFLAGS=" + joinWords(c.compilerFlags), "CGO_LDFLAGS=" + joinWords(c.linkerFlags)}
}

// compile builds a C program and returns its path. The error is the compiler's output.
func (c cgo) compile(source, library string) (string, error) {
	program := filepath.Join(c.scratch, "probe")
	cmd := exec.Command(c.compiler[0], slices.Concat(c.compiler[1:], c.compilerFlags,
		[]string{"-w", "-o", program, "-xc", "-", "-xnone"}, c.linkerFlags, []string{library})...)
	cmd.Stdin = strings.NewReader(source)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%s: %w\n%s", c.compiler[0], err, bytes.TrimSpace(out))
	}
	return program, nil
}

// In the go command's variables, quotes surround a whole word, and nothing is escaped.
var wordPattern = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

func splitWords(value string) (words []string) {
	for _, match := range wordPattern.FindAllStringSubmatch(value, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	return words
}

func joinWords(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		switch {
		case strings.Contains(word, "'"):
			quoted[i] = `"` + word + `"`
		case strings.ContainsAny(word, " \t\n\""):
			quoted[i] = "'" + word + "'"
		}
	}
	return strings.Join(quoted, " ")
}
