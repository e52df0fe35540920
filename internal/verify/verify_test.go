package verify

import (
	"strings"
	"testing"
)

func TestDifference(t *testing.T) {
	for _, test := range []struct {
		sequential, parallel string
		tolerance            float64
		want                 string // part of the report; empty if they agree
	}{
		{"a 1\n", "a 1\n", 0, ""},
		{"a\n1.0\n", "a\n1.00\n", 0, "line 2"},
		{"a\n", "a", 0, "line 1"},
		{"a\n", "a\nb\n", 1, "(end of output)"},
		{"sum=1.0000001e+10 n=5\n", "sum=1e+10 n=5\n", 1e-6, ""},
		{"[ 1.0000001]\n", "[         1]\n", 1e-6, ""},
		{"1.001\n", "1\n", 1e-6, "line 1"},
		{"1e-30\n", "-1e-30\n", 1e-6, "line 1"},
		{"min 1\n", "max 1\n", 1e-6, "line 1"},
		{"NaN\n", "1\n", 1e-6, "line 1"},
		{"1 2\n", "12\n", 1e-6, "line 1"},
		{strings.Repeat("x", 5000) + "a", strings.Repeat("x", 5000) + "b", 0, `xxb"`},
	} {
		got := Difference(Outcome{Stdout: test.sequential}, Outcome{Stdout: test.parallel}, test.tolerance)
		if (got == "") != (test.want == "") || !strings.Contains(got, test.want) || len(got) > 500 {
			t.Errorf("%.30q against %.30q within %g: got %q, want %q", test.sequential, test.parallel, test.tolerance, got, test.want)
		}
	}
	if got, want := Difference(Outcome{}, Outcome{Status: 2}, 0), "exit status differs: sequential 0, parallel 2"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

type sink struct{ strings.Builder }

func (*sink) Close() error { return nil }

func TestInputReplays(t *testing.T) {
	text := strings.Repeat("0123456789", 10_000)
	input := NewInput(strings.NewReader(text))
	for run := range 2 {
		var got sink
		if input.feed(&got); got.String() != text {
			t.Errorf("run %d got %d bytes, want the same %d", run, got.Len(), len(text))
		}
	}
}
