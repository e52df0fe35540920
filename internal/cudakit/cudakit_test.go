package cudakit

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestToolkitLayouts(t *testing.T) {
	target := filepath.Join("targets", targetNames[runtime.GOARCH])
	for name, layout := range map[string]toolkit{
		"NVIDIA's installer": {"include", "lib64"},
		"conda":              {filepath.Join(target, "include"), filepath.Join(target, "lib")},
	} {
		root := t.TempDir()
		want := toolkit{filepath.Join(root, layout.include), filepath.Join(root, layout.lib)}
		if err := errors.Join(os.MkdirAll(want.include, 0o777), os.MkdirAll(want.lib, 0o777),
			os.WriteFile(filepath.Join(want.include, "cuda.h"), nil, 0o666)); err != nil {
			t.Fatal(err)
		}
		t.Setenv("CUDA_HOME", root)
		if got, err := findToolkit(); got != want || err != nil {
			t.Errorf("%s: found %v, %v; want %v", name, got, err, want)
		}
	}
}

func TestWordsSurviveQuoting(t *testing.T) {
	words := []string{"-O2", "-I/my files", "-I/it's here", `-DNAME="x"`}
	if got := splitWords(joinWords(words)); !slices.Equal(got, words) {
		t.Errorf("%s splits into %q", joinWords(words), got)
	}
}

func TestVersionsMustSuitEachOther(t *testing.T) {
	for m, want := range map[machine]string{
		{Driver: 13, OldestNVRTC: 12}: "",
		{Driver: 12, OldestNVRTC: 13}: "NVRTC 13 is too new for a CUDA 12 driver",
		{Driver: 11, OldestNVRTC: 12}: "the NVIDIA driver is for CUDA 11",
	} {
		err := errors.Join(m.checkDriver(), m.checkNVRTC())
		if (err == nil) != (want == "") || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", m, err, want)
		}
	}
}
