package runtime

import "testing"

type (
	awareOperator[T any] struct{ calls int }
	awareValue           struct{}
	promoted             struct{ awareValue }
)

func (o *awareOperator[T]) apply() { o.calls++ }
func (awareValue) apply()          { awareCalls++ }
func (awareValue) other()          { awareCalls-- }

var awareCalls int

func awareFunction() { awareCalls++ }

var _ = []interface{ apply() }{&awareOperator[int]{}, awareValue{}}

func TestAwareCallees(t *testing.T) {
	DeclareAware("github.com/gopar/gopar/runtime", "awareFunction", "(*awareOperator).apply", "awareValue.apply")
	literal := func() { awareCalls += 2 }
	noteAware(literal)
	for _, test := range []struct {
		name      string
		got, want bool
	}{
		{"function", AwareFunc(awareFunction), true},
		{"noted literal", AwareFunc(literal), true},
		{"literal that starts with an inlined aware function", AwareFunc(func() { awareFunction(); awareCalls *= 3 }), false},
		{"nil function", AwareFunc((func())(nil)), false},
		{"other bound method", AwareFunc(awareValue{}.other), false},
		{"method of a generic type", AwareMethod(&awareOperator[[]int]{}, "apply"), true},
		{"method of a value", AwareMethod(awareValue{}, "apply"), true},
		{"wrapper that was not declared", AwareMethod(&awareValue{}, "apply"), false},
		{"promoted method", AwareMethod(promoted{}, "apply"), false},
		{"other method", AwareMethod(awareValue{}, "other"), false},
		{"nil interface", AwareMethod(nil, "apply"), false},
	} {
		if test.got != test.want {
			t.Errorf("%s: aware = %t, want %t", test.name, test.got, test.want)
		}
	}
}
