package main

import (
	"math"
	"testing"
)

func TestMedianDecides(t *testing.T) {
	tests := []struct {
		values []float64
		target target
		missed bool
	}{
		{[]float64{9, 0.1, 0.8}, atLeast(0.8), false},
		{[]float64{9, 0.1, 0.7}, atLeast(0.8), true},
		{[]float64{1, 2}, atMost(1.5), false},
		{[]float64{1, 2}, atMost(1.4), true},
		{[]float64{1}, atMost(0), true},
		{[]float64{math.NaN()}, atLeast(1), true},
		{[]float64{1}, target{}, false},
	}
	for _, test := range tests {
		if got := (figure{values: test.values, target: test.target}).missed(); got != test.missed {
			t.Errorf("%v against %v: missed = %t, want %t", test.values, test.target, got, test.missed)
		}
	}
}
