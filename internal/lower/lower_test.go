package lower_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gopar/gopar/internal/lower"
	"github.com/gopar/gopar/internal/lower/lowertest"
)

func TestNests(t *testing.T) {
	for _, c := range []struct{ name, src, want string }{
		{"helper and reduction", `
func clamp(v float32) float32 {
	if v < 0 {
		return 0
	}
	return v
}
func f(x []float32, sum float32) {
	for _, v := range x {
		if v > 9 || clamp(v) == 1 {
			continue
		}
		sum = sum + v - 1
	}
}`, `
for at int64 from first by 1
reduce sum float32 by add
var v float32 = ranged[at]
b1: {
	var cond bool = (v > 9)
	if (!cond) {
		var v float32 = v
		var result float32 = 0
		b2: {
			if (v < 0) {
				result = 0
				exit b2
			}
			result = v
			exit b2
		}
		cond = (result == 1)
	}
	if cond {
		exit b1
	}
	sum <- v
	sum <- inverse 1
}
`},
		{"whole nest", `
type body struct{ mass float64 }
type system struct{ *body; rows [][]body }
func f(s *system, n, step int) {
	for i := 0; i < n; i += step {
		for k := 1; k < i; k++ {
			s.rows[i][k].mass *= s.mass
		}
	}
}`, `
for i int64 from i.start by i.step
var k int64 = 1
while (k < i) {
	(*s).rows[i][k].mass = ((*s).rows[i][k].mass * (*(*s).body).mass)
} then {
	k = (k + 1)
}
`},
	} {
		nests, refusal := lower.Nests(lowertest.Source(t, c.src))
		if refusal != nil {
			t.Fatalf("%s: %s", c.name, refusal.Reason)
		}
		if err := nests[0].Check(); err != nil {
			t.Errorf("%s: %v", c.name, err)
		}
		if diff := cmp.Diff(c.want[1:], nests[0].String()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}

func TestInstances(t *testing.T) {
	for params, want := range map[string]string{
		"A ~float32 | ~int | ~int64 | string, B uint8 | float64, Unused any": "[float32 float64] [float32 uint8] [int64 float64] [int64 uint8]",
		"A ~float32, B ~int32, Unused ~int | ~uint":                          "[float32 int32]",
	} {
		nests, refusal := lower.Nests(lowertest.Source(t, "func f["+params+"](a []A, b []B, u []Unused) {\n"+
			"for j := range a {\na[j] += a[j]\nb[j] = B(len(u))\n}\n}"))
		if refusal != nil {
			t.Fatal(refusal.Reason)
		}
		var got []string
		for _, n := range nests {
			var kinds []string
			for _, arg := range n.TypeArgs {
				kinds = append(kinds, arg.Kind.String())
			}
			got = append(got, fmt.Sprint(kinds))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("[%s] has the instances %v, want %s", params, got, want)
		}
	}
}

const helpers = `
var scale float64
func scaled(v float64) float64 { return v * scale }
func recursive(v float64) float64 { return recursive(v) }
func variadic(v ...float64) float64 { return 0 }
func bump(p *float64) float64 { *p++; return *p }
func boxed(v any) {}
`

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ body, at, reason string }{
		{"x[j] = math.Sin(x[j])", "math.Sin", "no exact vector form"},
		{"x[j] = g(x[j])", "g(x", "a function value"},
		{"x[j] = recursive(x[j])", "recursive(v) }", "recursive"},
		{"x[j] = variadic(1)", "variadic(1)", "variadic"},
		{"x[j] = scaled(x[j])", "scale }", "cannot name"},
		{"x[j] = x[j] + bump(&x[j])", "bump(&", "in the middle of an expression"},
		{"x[j] = bump(&x[j])", "bump(&", "may change where its result goes"},
		{"boxed(x[j])", "x[j])", "interface"},
		{"x[j] = m[j]", "m[j]", "map[int]float64"},
		{"x[j] = real(complex(x[j], 1))", "real(", "it calls real"},
		{"x[j] = make([]float64, 1)[0]", "make(", "it calls make"},
		{"go g(1)", "go g", "go, defer"},
		{"if x[j] > 0 { break }", "break", "leaves the loop"},
		{"if x[j] > 0 { return }", "return }", "leaves the loop"},
		{"goto end\nend:", "goto", "goto"},
		{"switch j { case 0: fallthrough\ndefault: }", "fallthrough", "fallthrough"},
		{"for i := 0; i < 2; i++ { _ = &i }", "i }", "address of the loop variable"},
	} {
		request := lowertest.Source(t, helpers+"func f(x []float64, scale int, m map[int]float64, g func(float64) float64) {\n"+
			"for j := range x {\n_ = j\n"+c.body+"\n}\n}")
		_, refusal := lower.Nests(request)
		if refusal == nil {
			t.Errorf("%q is not refused", c.body)
			continue
		}
		rest := request.File.Content[request.File.Package.Program.Fset.Position(refusal.Pos).Offset:]
		if !strings.Contains(refusal.Reason, c.reason) || !bytes.HasPrefix(rest, []byte(c.at)) {
			t.Errorf("%q is refused at %.16q, as %s; want %q and %q", c.body, rest, refusal.Reason, c.at, c.reason)
		}
	}
}

func TestInliningIsBounded(t *testing.T) {
	for calls, reason := range map[string]string{"h%d(v)": "nest more than", "h%[1]d(v) + h%[1]d(v) + h%[1]d(v)": "makes more than"} {
		depth := map[string]int{"nest more than": 9, "makes more than": 6}[reason]
		src := "func h0(v int) int { return v }\n"
		for i := range depth {
			src += fmt.Sprintf("func h%d(v int) int { return %s }\n", i+1, fmt.Sprintf(calls, i))
		}
		src += fmt.Sprintf("func f(x []int) {\nfor j := range x {\nx[j] = h%d(j)\n}\n}", depth)
		if _, refusal := lower.Nests(lowertest.Source(t, src)); refusal == nil || !strings.Contains(refusal.Reason, reason) {
			t.Errorf("got the refusal %v, want %q", refusal, reason)
		}
	}
}
