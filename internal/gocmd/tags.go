package gocmd

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/gopar/gopar/internal/buildtag"
)

// SplitTags parses the value of -tags, and leaves out the two tags that choose between
// source and twin: each of gopar's commands makes that choice itself.
func SplitTags(value string) []string {
	tags := strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })
	return slices.DeleteFunc(tags, func(tag string) bool { return tag == buildtag.Parallel || tag == buildtag.Sequential })
}

// DefaultTags returns the tags in GOFLAGS, which a -tags flag of gopar's would otherwise override.
func DefaultTags() ([]string, error) {
	goflags, err := exec.Command("go", "env", "GOFLAGS").Output()
	if err != nil {
		return nil, fmt.Errorf("cannot run go env: %w", withStderr(err))
	}
	var tags []string
	for flag := range strings.FieldsSeq(string(goflags)) {
		if value, ok := strings.CutPrefix(strings.TrimLeft(strings.Trim(flag, `'"`), "-"), "tags="); ok {
			tags = SplitTags(value)
		}
	}
	return tags, nil
}

// TagsFlag returns the -tags flag that sets the user's tags and one more.
func TagsFlag(userTags []string, tag string) string {
	return "-tags=" + strings.Join(append(slices.Clone(userTags), tag), ",")
}
