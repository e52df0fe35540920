package buildtag

import "testing"

func TestModeAndTwin(t *testing.T) {
	for _, test := range []struct {
		header string
		mode   Mode
		twin   string
	}{
		{"", Unpaired, "gopar"},
		{"//go:build linux || darwin", Unpaired, "gopar && (linux || darwin)"},
		{"//go:build !gopar || linux", Unpaired, "gopar"},
		{"//go:build !gopar_cuda", Unpaired, "gopar && !gopar_cuda"},
		{"//go:build !gopar", OptIn, "gopar"},
		{"// Licence.\n\n//go:build amd64 && !gopar && !race", OptIn, "gopar && amd64 && !race"},
		{"//go:build !(gopar || !cgo)", OptIn, "gopar && cgo"},
		{"//go:build (!gopar && linux) || (!gopar && darwin)", OptIn, "gopar && (linux || darwin)"},
		{"// +build !gopar\n// +build linux darwin", OptIn, "gopar && (linux || darwin)"},
		{"//go:build gopar_seq || generate", Library, "!(gopar_seq || generate)"},
		{"//go:build (generate || gopar_seq) && linux", Library, "!(gopar_seq || generate) && linux"},
		{"//go:build gopar_seq", Library, "!gopar_seq"},
		{"//go:build gopar && linux", ParallelOnly, "gopar"},
		{"/*\n//go:build !gopar\n*/", Unpaired, "gopar"},
	} {
		c := Read([]byte(test.header + "\n\npackage p\n"))
		if mode, twin := c.Mode(), c.Twin().String(); mode != test.mode || twin != test.twin {
			t.Errorf("%q: got mode %d and twin %q, want %d and %q", test.header, mode, twin, test.mode, test.twin)
		}
	}
}

func TestPair(t *testing.T) {
	for before, want := range map[string]string{
		"// Package p.\npackage p\n":                   "//go:build !gopar\n\n// Package p.\npackage p\n",
		"\uFEFFpackage p\r\n":                          "\uFEFF//go:build !gopar\r\n\r\npackage p\r\n",
		"\uFEFF//go:build a || b\r\n\r\npackage p\r\n": "\uFEFF//go:build !gopar && (a || b)\r\n\r\npackage p\r\n",
		"//go:build a\n// +build a\n\npackage p\n":     "//go:build !gopar && a\n\npackage p\n",
		"// (c)\n\n// +build a b\n\npackage p\n":       "// (c)\n\n//go:build !gopar && (a || b)\n\npackage p\n",
	} {
		if got := string(Pair([]byte(before))); got != want {
			t.Errorf("Pair(%q) = %q, want %q", before, got, want)
		}
	}
}
