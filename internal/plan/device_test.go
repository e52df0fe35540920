package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gopar/gopar/internal/kernel"
)

func planRegion(t *testing.T, loop string) (*Loop, string) {
	t.Helper()
	if !strings.HasPrefix(loop, "//") {
		loop = "//par:parallel\n" + loop
	}
	planned, diags := planOf(t, "//par:region\n{\n"+loop+"\n}", "")
	if diags.HasErrors() || planned.Loops[0].InOrder != nil {
		t.Fatalf("%s: %v", loop, diags)
	}
	if len(diags) > 0 {
		return planned.Loops[0], diags[0].Message
	}
	return planned.Loops[0], ""
}

func kernelOf(t *testing.T, loop string) *kernel.Kernel {
	t.Helper()
	l, warning := planRegion(t, loop)
	if l.Device == nil {
		t.Fatalf("%s: %s", loop, warning)
	}
	return l.Device.Kernels[0]
}

// TestDeviceThreads writes a dot for each level, and a star for the one that is on neighbouring threads.
func TestDeviceThreads(t *testing.T) {
	for loop, want := range map[string]string{
		"for i := range n { a[i] *= 2 }":                                                                        "*",
		"for i := range n { for j := range w { a[i*w+j]++ } }":                                                  ".*",
		"for j := range w { for i := range n { a[i*w+j]++ } }":                                                  "*.",
		"for i := range m { for j := 1; j < len(m[i]); j++ { m[i][j] = b[j] } }":                                ".*",
		"for z := range n { for y := range w { for x := range k { a[(z*w+y)*k+x] = b[x] } } }":                  "..*",
		"//par:reduction max(k)\nfor i := range m { for _, e := range m[i] { k = max(k, int(e)) } }":            ".*",
		"for i := range n { for p := range k { for j := range w { a[i*w+j] += b[p*w+j] } } }":                   ".*",
		"for i := range m { for j := range w { m[i][j] = 0 }; for range k { for j := range w { m[i][j]++ } } }": ".*",
		"//par:parallel collapse(1)\nfor i := range n { for j := range w { a[i*w+j]++ } }":                      "*",

		// In these, one thread must do all of an iteration.
		"for i := range m { for j := 1; j < w; j++ { m[i][j] += m[i][j-1] } }":                         "*",
		"for i := range m { s := 0.0; for j := range w { s += b[j]; m[i][j] = s } }":                   "*",
		"for i := range m { f := m[i][0]; for j := range w { m[i][j] /= f } }":                         "*",
		"for i := range m { for j := range w { if b[j] < 0 { break }; m[i][j] = 1 } }":                 "*",
		"for i := range m { for p := range k { for j := p; j < w; j++ { m[i][j]++ } } }":               "*",
		"for i := range m { for j := range w { m[i][j] = 1 }; for j := range w { m[i][w-1-j] *= 2 } }": "*",
		"for i := range m { row := m[i][1:]; for j := range w { row[j] = m[i][j] } }":                  "*",
	} {
		k := kernelOf(t, loop)
		got := []byte(strings.Repeat(".", len(k.Levels)))
		if got[k.Adjacent] = '*'; string(got) != want {
			t.Errorf("%s: levels %s, want %s", loop, got, want)
		}
	}
}

func TestDeviceFootprint(t *testing.T) {
	describe := func(p kernel.Part) string {
		if p.Whole {
			return "all"
		}
		return fmt.Sprint(len(p.Intervals))
	}
	for loop, want := range map[string]string{
		"for i := 1; i < n; i++ { a[i] = b[i-1] + b[i+1] }":                        "a 0/1 b 1/0 hoisted",
		"for i := range n { a[i] = b[i] + b[i+k] }":                                "a 0/1 b 2/0 hoisted",
		"for i := range n { a[i] = b[min(max(i-1, 0), n-1)] / float64(k/w) }":      "a 0/1 b 1/0 hoisted",
		"for i := range n { fill(a[i*w : (i+1)*w]) }":                              "a 0/1 hoisted",
		"for i := range m { for j := range m[i] { m[i][j] = b[j] } }":              "m 0/1 b 1/0 hoisted",
		"for i := range n { a[i] = b[index[i]] }":                                  "a 0/1 b all/0 index 1/0 checked",
		"for i := range n { if a[i] < 0 { panic(i) } }":                            "a 1/0 checked",
		"for i := range n { from := a; if i > k { from = b }; ps[i].x = from[i] }": "a all/0 b all/0 ps 0/1 checked",
	} {
		k, got := kernelOf(t, loop), ""
		for _, o := range k.Operands {
			got += fmt.Sprintf("%s %s/%s ", o.Var.Name, describe(o.Reads), describe(o.Writes))
		}
		if got += map[bool]string{false: "hoisted", true: "checked"}[k.Unhoisted]; got != want {
			t.Errorf("%s: got %q, want %q", loop, got, want)
		}
	}
}

func TestDeviceRefusals(t *testing.T) {
	for loop, cause := range map[string]string{
		"for i := range n { a[i] = float64(len(make([]int, i))) }":                    "it calls make",
		"for i := range m { m[i] = a }":                                               "it stores a slice or a pointer in m[i]",
		"for i := range m { index[i] = cap(m[i]) }":                                   "it needs cap(m[i])",
		"for i := range n { var t [4000]int; t[i] = 1; index[i] = t[k] }":             "its own t, which has more than 2048 elements",
		"for i := range n { x := 1.0; p := &x; if i > k { p = &b[0] }; a[i] = *p }":   "p may lead both to",
		"//par:parallel cancel\nfor i := range n { if a[i] < 0 { break }; b[i] = 1 }": "an iteration may leave it",
	} {
		if l, warning := planRegion(t, loop); l.Device != nil || !strings.Contains(warning, cause) {
			t.Errorf("%s: the warning is %q, want one that has %q", loop, warning, cause)
		}
	}
}

func TestNoDeviceOutsideRegions(t *testing.T) {
	planned, diags := planOf(t, "//par:parallel\nfor i := range n { a[i] = 1 }", "")
	if l := planned.Loops[0]; l.Device != nil || l.NoDevice != nil || len(diags) > 0 {
		t.Errorf("device %v, refusal %v, diagnostics %v; want none", l.Device, l.NoDevice, diags)
	}
}
