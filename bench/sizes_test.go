package main

import (
	"slices"
	"testing"
)

func TestRepetitionsFillTheBudget(t *testing.T) {
	p := cubicProgram{flags: "-type float64"}
	tests := []struct {
		n    int
		want []string
		done float64
	}{
		{4, []string{"-type", "float64", "-n", "4", "-reps", "7"}, 7 * 128},
		{10, []string{"-type", "float64", "-n", "10", "-reps", "1"}, 2000},
	}
	for _, test := range tests {
		if got, done := p.args(test.n, 1000); !slices.Equal(got, test.want) || done != test.done {
			t.Errorf("args(%d, 1000) = %q, %v; want %q, %v", test.n, got, done, test.want, test.done)
		}
	}
}
