package passes_test

import (
	"testing"

	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/lower"
	"github.com/gopar/gopar/internal/lower/lowertest"
	"github.com/gopar/gopar/internal/passes"
)

func TestRun(t *testing.T) {
	for source, want := range map[string]string{
		"float32(math.Abs(float64(a)))":                         "abs(a)",
		"float32(math.Sqrt(math.Max(float64(a), 0.5)))":         "sqrt(mathMax(a, 0.5))",
		"float32(float64(a) * float64(b))":                      "(a * b)",
		"math.Abs(float64(a)) > float64(b)":                     "(abs(a) > b)",
		"int32(math.Floor(float64(a)))":                         "int32(floor(a))",
		"float32(math.Abs(float64(a) - float64(b)))":            "float32(abs((float64(a) - float64(b))))",
		"float32(float64(a)*float64(b) + float64(a))":           "float32(((float64(a) * float64(b)) + float64(a)))",
		"float32(float64(a) * 0.1)":                             "float32((float64(a) * 0.1))",
		"float32(math.FMA(float64(a), float64(b), float64(a)))": "float32(fma(float64(a), float64(b), float64(a)))",
		"a / -4":                    "(a * -0.25)",
		"a / 3":                     "(a / 3)",
		"a / 0x1p127":               "(a / 1.7014118e+38)",
		"a / 0x1p-140":              "(a / 7.17e-43)",
		"n / 4":                     "(n / 4)",
		"a / float32(math.Sqrt(4))": "(a * 0.5)",
		"math.Inf(-1)":              "-Inf",
	} {
		nests, refusal := lower.Nests(lowertest.Source(t, "func f(a, b float32, n int) {\nfor range n {\n_ = "+source+"\n}\n}"))
		if refusal != nil {
			t.Fatalf("%s: %s", source, refusal.Reason)
		}
		if err := passes.Run(nests[0]); err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		if got := nests[0].Body[0].(*ir.Declare).Value.String(); got != want {
			t.Errorf("%s becomes %s, want %s", source, got, want)
		}
	}
}
