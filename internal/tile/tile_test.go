package tile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gopar/gopar/internal/lower/lowertest"
	"github.com/gopar/gopar/internal/tile"
)

const parameters = "func f(a, b, c []float64, ra, rb, rc [][]float64, w []int32, m, n, p int, alpha, beta float64) {\n"

// describe prints a plan with each view spelled as its element.
func describe(n *tile.Nest) string {
	affine := func(a tile.Affine) string {
		var terms []string
		for axis, stride := range a.Strides {
			if counter := "ijk"[axis : axis+1]; stride.IsInt(1) {
				terms = append(terms, counter)
			} else if !stride.IsInt(0) {
				terms = append(terms, fmt.Sprint(stride, "*", counter))
			}
		}
		if offset := strings.NewReplacer("i.start", "0").Replace(a.Offset.String()); len(terms) == 0 || !strings.Contains(offset, "0") {
			terms = append(terms, offset)
		}
		return strings.Join(terms, "+")
	}
	for _, v := range n.Views {
		v.Var.Name = map[tile.Layout]string{
			tile.Counter: affine(v.Inner),
			tile.Flat:    fmt.Sprintf("%v[%s]", v.Base, affine(v.Inner)),
			tile.Rows:    fmt.Sprintf("%v[%s][%s]", v.Base, affine(v.Outer), affine(v.Inner)),
		}[v.Layout]
	}
	var lines []string
	for _, o := range append(n.Left, n.Right...) {
		lines = append(lines, fmt.Sprint(o.Var.Name, " = ", o.Value))
	}
	for _, a := range n.Accumulators {
		line := fmt.Sprint(a.Var.Name, " from ", a.Start)
		if a.Next != nil {
			line += fmt.Sprint(" by ", a.Next)
		}
		lines = append(lines, line)
	}
	for _, s := range n.Stores {
		lines = append(lines, fmt.Sprint(s.View.Var.Name, " = ", s.Value))
	}
	return strings.Join(lines, "; ")
}

func TestPlans(t *testing.T) {
	for name, c := range map[string]struct{ loop, want string }{
		"scalar expansion": {
			"for i := range m { for j := range n { s := 0.0; for k := range p { s += a[i*p+k] * b[k*n+j] }; c[i*n+j] = s } }",
			"left = a[p*i+k]; right = b[j+n*k]; s from 0 by (s + (left * right)); c[n*i+j] = s",
		},
		"interchange": {
			`for i := range rc { for j := range rc[i] { rc[i][j] *= beta }
				for k, x := range ra[i] { t := alpha * x; if t == 0 { continue }; for j, y := range rb[k] { rc[i][j] += t * y } } }`,
			"left = (alpha * ra[i][k]); right = rb[k][j]; acc from (rc[i][j] * beta) by select((left == 0), acc, (acc + (left * right))); rc[i][j] = acc",
		},
		"row views and a running offset": {
			`for i := range m { row := a[i*p : (i+1)*p]; for j := 0; j <= i; j++ { best := math.Inf(1); at := j
				for _, x := range row { if d := x + b[at]; d < best { best = d }; at += n }; c[j*m+i] = best } }`,
			"left = a[p*i+k]; right = b[j+n*k]; best from +Inf by select(((left + right) < best), (left + right), best); c[i+m*j] = best",
		},
		"a value of the point, and a counter": {
			"for i := range m { for j := range n { s := 0.0; for k := i; k < p; k++ { s += (ra[i][k] - rc[i][j]) * float64(k+j) }; c[i*n+j] = s } }",
			"left = ra[i][k]; right = float64((k + j)); s from 0 by (s + ((left - held) * right)); held from rc[i][j]; c[n*i+j] = s",
		},
	} {
		t.Run(name, func(t *testing.T) {
			nests, refusal := tile.Plan(lowertest.Source(t, parameters+c.loop+"\n}"))
			if refusal != nil {
				t.Fatal(refusal.Reason)
			}
			if diff := cmp.Diff(c.want, describe(nests[0])); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestPartialStores(t *testing.T) {
	const term = "a[i*p+k] * b[k*n+j]"
	for body, want := range map[string]bool{
		"for k := range p { c[i*n+j] += " + term + " }":                                                                 false,
		"s := 0.0; for k := range p { s += " + term + " }; if beta == 0 { c[i*n+j] = s } else { c[i*n+j] += beta * s }": false,
		"c[i*n+j] = 0; for k := range i { c[i*n+j] += " + term + " }":                                                   false,
		"for k := range i { c[i*n+j] += " + term + " }":                                                                 true,
		"if j > i { continue }; for k := range p { c[i*n+j] += " + term + " }":                                          true,
		"for k := range p { if x := " + term + "; x < c[i*n+j] { c[i*n+j] = x } }":                                      true,
	} {
		nests, refusal := tile.Plan(lowertest.Source(t, parameters+"for i := range m { for j := range n { "+body+" } }\n}"))
		if refusal != nil {
			t.Fatalf("%s: %s", body, refusal.Reason)
		}
		if got := nests[0].Stores[0].Partial; got != want {
			t.Errorf("%s: Partial is %v", body, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	const product = "for k := range p { s += a[i*p+k] * b[k*n+j] }"
	for reason, loop := range map[string]string{
		"not a nest of three loops":  "for i := range m { for j := range n { c[i*n+j] = 1 } }",
		"s passes from one":          "for i := range m { s := 0.0; for j := range n { " + product + "; c[i*n+j] = s } }",
		"two sequential":             "for i := range m { for j := range n { s := 0.0; " + product + "; " + product + "; c[i*n+j] = s } }",
		"leaves an inner loop early": "for i := range m { for j := range n { for k := range p { if a[k] < 0 { break }; c[i*n+j] += a[i*p+k] * b[k*n+j] } } }",
		"all three loops":            "for i := range m { for j := range n { for k := range p { c[i*n+j] += a[i*n+j+k] * b[k] } } }",
		"not a sum of int counters":  "for i := range m { for j := range n { for k := range p { c[i*n+j] += a[w[k]] * b[k*n+j] } } }",
		"depending on its data":      "for i := range m { for j := range n { for k := range p { c[i*n+j] += float64(w[i+k] / w[k+j]) } } }",
		"different bounds":           "for i := range m { for j := range n + 1 { c[i*n+j] = 0 }; for k := range p { for j := range n { c[i*n+j] += a[i+k] * b[k+j] } } }",
	} {
		if _, refusal := tile.Plan(lowertest.Source(t, parameters+loop+"\n}")); refusal == nil || !strings.Contains(refusal.Reason, reason) {
			t.Errorf("%s: got %v, want %q", loop, refusal, reason)
		}
	}
}
