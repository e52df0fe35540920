package gocmd

import (
	"fmt"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for line, want := range map[string]string{ // flags, packages, rest
		"build":                              "[] [] []",
		"build -o out -race ./a ./b":         "[-o=out -race] [./a ./b] []",
		"build --tags=x,y -ldflags -s .":     "[-tags=x,y -ldflags=-s] [.] []",
		"run -race . -n 5 -tags x":           "[-race] [.] [-n 5 -tags x]",
		"run . data.go":                      "[] [.] [data.go]",
		"run a.go b.go input":                "[] [a.go b.go] [input]",
		"test -run X ./... -count 1 -v":      "[-run=X -count=1 -v] [./...] []",
		"test . -size 5 -tags x":             "[-tags=x] [.] [-size 5]",
		"test -update -v":                    "[-v] [] [-update]",
		"test . -v file":                     "[-v] [.] [file]",
		"test -test.run X . -args -tags foo": "[-test.run=X] [.] [-args -tags foo]",
	} {
		words := strings.Fields(line)
		args, err := Parse(words[0], words[1:])
		if err != nil {
			t.Errorf("go %s: %v", line, err)
		} else if got := fmt.Sprint(args.Spell(), args.Packages, args.Rest); got != want {
			t.Errorf("go %s: got %s, want %s", line, got, want)
		}
	}
	if _, err := Parse("build", []string{"-o"}); err == nil {
		t.Error("-o without a value was accepted")
	}
}
