package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gopar/gopar/annotate"
	"github.com/gopar/gopar/internal/diag"
	"github.com/gopar/gopar/internal/source/sourcetest"
)

const prelude = `package p

type particle struct{ x, v float64 }

func fill(s []float64) { for i := range s { s[i] = 0 } }

func f(a, b []float64, m [][]float64, ps []particle, index []int, n, w, k int, opaque func(int)) {
`

func planOf(t *testing.T, body, after string) (*File, diag.List) {
	t.Helper()
	file := sourcetest.Load(t, prelude+body+"\n}\n"+after)
	directives, diags := annotate.Parse(file)
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	return New(file, directives, true)
}

func kindOf(planned *File, diags diag.List) string {
	if diags.HasErrors() {
		return "error"
	}
	switch l := planned.Loops[0]; {
	case l.InOrder != nil:
		return "unknown"
	case len(l.Rows) > 0:
		return "rows"
	case len(l.Checks) > 0:
		return "checked"
	}
	return "proven"
}

func TestKinds(t *testing.T) {
	for loop, want := range map[string]string{
		"for i := range n { a[i] *= 2 }":                                                      "proven",
		"for i := range n { a[2*i] = a[2*i+1] }":                                              "proven",
		"for i := range n { a[i] = a[i+n] }":                                                  "proven",
		"for i := range n { for j := range w { a[i*w+j]++ } }":                                "proven",
		"for j := range w { for i := range n { a[i*w+j]++ } }":                                "proven",
		"for z := range n { for y := range n { for x := range n { a[(z*n+y)*n+x]++ } } }":     "proven",
		"for i := range n { fill(a[i*w : (i+1)*w]) }":                                         "proven",
		"for i := range n { row := a[i*w : (i+1)*w]; row[index[i]]++ }":                       "proven",
		"for i := 0; i < n; i += 8 { for j := i; j < min(i+8, n); j++ { a[j]++ } }":           "proven",
		"for i := range n { e := i*8 + 8; if e > n { e = n }; fill(a[i*8 : e]) }":             "proven",
		"for i := range n { if i != k { for j := range w { a[i*w+j] -= a[k*w+j] } } }":        "proven",
		"for i := range n { for j := range i { a[i*n+j] = a[j*n+i] } }":                       "proven",
		"for i := range n { for j := range w { if (i+j)%2 == k { a[i*w+j] = a[i*w+w+j] } } }": "proven",
		"for i := range ps { for _, q := range ps { ps[i].v += q.x } }":                       "proven",
		"for i := range n { if i == 0 { a[0] = 1 } }":                                         "proven",
		"for i := range n { a[i] = b[index[i]] }":                                             "checked",
		"for i := range n { a[i] = a[i+k] }":                                                  "checked",
		"for i := range n { for j := range w { a[i*k+j]++ } }":                                "checked",
		"for i := range n { a[uint8(i)]++ }":                                                  "checked",
		"for i := range n { fill(m[i]) }":                                                     "rows",
		"for i := range n { for j := (i + k) % 2; j < w; j += 2 { m[i][j] = m[i+1][j] } }":    "rows",
		"for i := range n { for j := index[i]; j < index[i+1]; j++ { a[j]++ } }":              "rows",
		"for i := range n { fill(a[i*w/n : (i+1)*w/n]) }":                                     "rows",
		"for i := range n { a[index[i]]++ }":                                                  "unknown",
		"for i := range n { a[i] = a[index[i]] }":                                             "unknown",
		"for i := range n { fill(m[index[i]]) }":                                              "unknown",
		"for i := range n { if b[i] > 0 { a[i] = a[i+1] } }":                                  "unknown",
		"for i := range n { opaque(i) }":                                                      "unknown",
		"for i := range n { a[i/2]++ }":                                                       "error",
		"for i := range n { fill(a[i*w : (i+1)*w+1]) }":                                       "checked",
		"for i := range ps { for _, q := range ps { ps[i].v += q.v } }":                       "error",
		"for i := range n { p := &a[i]; if b[i] > 0 { p = &a[0] }; *p = 1 }":                  "error",
		"for i := range n { p := &a[i]; for range w { *p = 1; p = &a[0] } }":                  "error",
		"for i := range n { j := i; func() { j = 0 }(); a[j]++ }":                             "error",
	} {
		if got := kindOf(planOf(t, "//par:parallel\n"+loop, "")); got != want {
			t.Errorf("%s is %s, want %s", loop, got, want)
		}
	}
}

func TestRowsAreCheckedOnceWhileTheyCannotChange(t *testing.T) {
	for between, want := range map[string]bool{
		"a[0]++":                  true,
		"fill(m[0])":              true,
		"println(n)":              true,
		"m[0], m[1] = m[1], m[0]": false,
		"m = m[1:]":               false,
		"opaque(0)":               false,
	} {
		planned, _ := planOf(t, "for range 10 {\n//par:parallel\nfor i := range n { fill(m[i]) }\n"+between+"\n}", "")
		if got := planned.Loops[0].RowsHold != nil; got != want {
			t.Errorf("with %q in the outer loop, reuse is %v", between, got)
		}
	}
}

func TestLimitsDropToSourceOrder(t *testing.T) {
	chain := func(depth int, calls string) string {
		var text strings.Builder
		for i := range depth {
			fmt.Fprintf(&text, "func g%d(s []float64, i int) { %s }\n", i, strings.ReplaceAll(calls, "next", fmt.Sprint("g", i+1)))
		}
		return text.String() + fmt.Sprintf("func g%d(s []float64, i int) { s[i]++ }\n", depth)
	}
	for limit, helpers := range map[string]string{
		"deep":  chain(40, "next(s, i)"),
		"steps": chain(14, "next(s, i); next(s, i); next(s, i)"),
	} {
		planned, diags := planOf(t, "//par:parallel\nfor i := range n { g0(a, i) }", helpers)
		if kindOf(planned, diags) != "unknown" || len(diags) != 1 || !strings.Contains(diags[0].Message, limit) {
			t.Errorf("past the limit on %s: %v", limit, diags)
		}
	}
}
