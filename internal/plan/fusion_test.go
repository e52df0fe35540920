package plan

import (
	"fmt"
	"strings"
	"testing"
)

// planAdjacent plans a region of loops, which are separated by " | ".
func planAdjacent(t *testing.T, loops string) *File {
	t.Helper()
	var text strings.Builder
	for loop := range strings.SplitSeq(loops, " | ") {
		clauses, rest, _ := strings.Cut(loop, "for ")
		fmt.Fprintf(&text, "//par:parallel %s\nfor %s\n", clauses, rest)
	}
	planned, diags := planOf(t, "//par:region\n{\n"+text.String()+"}", "")
	if diags.HasErrors() {
		t.Fatalf("%s: %v", loops, diags)
	}
	return planned
}

// fusionOf describes how each of some loops is joined to those before it.
func fusionOf(t *testing.T, loops string) string {
	t.Helper()
	var verdicts []string
	for _, l := range planAdjacent(t, loops).Loops[1:] {
		if l.NoFusion != nil {
			verdicts = append(verdicts, l.NoFusion.Reason)
		} else {
			verdicts = append(verdicts, fmt.Sprint(l.Fusion.Members[l.Fusion.Index(l)].Shifts))
		}
	}
	return strings.Join(verdicts, " | ")
}

func TestFusion(t *testing.T) {
	const (
		copyAll  = "for i := range n { a[i] = b[i] } | "
		copyRows = "for i := 1; i < n; i++ { for j := range w { m[i][j] = 1 } } | "
		copyFlat = "for i := 1; i < n; i++ { for j := range w { a[i*w+j] = b[i*w+j] } } | "
	)
	for loops, want := range map[string]string{
		copyAll + "for i := range n { b[i] += a[i] }":                                                            "[{0 0 false}]",
		copyAll + "for i := range n { b[i] = a[i-1] + a[i+2] }":                                                  "[{1 2 false}]",
		copyAll + "for i := 3; i < n-3; i++ { b[i] = a[i-3] + a[i+3] }":                                          "[{0 6 false}]",
		copyAll + "for i := range n { b[i] = a[i+k] }":                                                           "[{0 0 true}]",
		copyAll + "for i := range n { b[i+1] = 0 } | for i := range n { a[i] = b[i] }":                           "[{0 1 false}] | [{0 0 false} {1 0 false}]",
		copyRows + "for i := 1; i < n; i++ { for j := range w { a[i*w+j] = m[i-1][j] + m[i+1][j] } }":            "[{1 1 false}]",
		copyFlat + "for i := 1; i < n; i++ { for j := range w { b[i*w+j] = a[(i-1)*w+j] + a[i*w+j] } }":          "[{1 0 false}]",
		"for i := range n { a[i] = b[int(a[i])] } | reduction(max:k) for i := range n { k = max(k, int(a[i])) }": "[{0 0 false}]",

		copyAll + "for i := range n { b[i] = a[n-1-i] }":                                              "any iteration",
		copyAll + "for i := range n { b[i] = a[0] }":                                                  "any iteration",
		copyAll + "for i := range n { b[i] = a[int(b[i])] }":                                          "any iteration",
		copyRows + "for j := range w { for i := range n { m[i][j]++ } }":                              "any iteration",
		copyAll + "for i := range n / w { b[i] = 0 }":                                                 "n / w may panic",
		copyAll + "for i := range len(m[0]) { b[i] = 0 }":                                             "m[0] may panic",
		copyAll + "for i := range int(a[0]) { b[i] = 0 }":                                             "a[0] may panic",
		copyAll + "schedule(dynamic) for i := range n { b[i] = 0 }":                                   "a schedule of its own",
		"for k := range n { a[k] = 1 } | for i := range k { b[i] = 0 }":                               "declares another k",
		"for i := range n { a[i] = b[int(a[i])] } | for i := range n { a[i]++ }":                      "will not panic",
		"reduction(+:k) for i := range n { k += i } | for i := range n { a[i] /= float64(k) }":        "k must wait",
		"reduction(+:k) for i := range n { k += i } | for i := range k { a[i] = 0 }":                  "k must wait",
		"reduction(+:k) for i := range n { k += i } | if(k > 0) for i := range n { a[i] = 0 }":        "condition must wait",
		"reduction(+:k) for i := range n { k += i } | reduction(+:k) for i := range n { k += i * i }": "k must wait",
	} {
		if got := fusionOf(t, loops); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", loops, got, want)
		}
	}
}
