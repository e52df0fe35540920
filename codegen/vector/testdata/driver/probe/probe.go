// Package probe is what the translated loops report to, and what compares their results.
package probe

import "reflect"

// UseKernels makes the loops call their kernels.
var UseKernels bool

// Done and Count say how many iterations the last kernel ran, out of how many.
var Done, Count int

type loop struct {
	name     string
	function reflect.Value
	declines bool
}

var loops []loop

// Register adds a function to those that are compared.
func Register(name string, function any, declines bool) {
	loops = append(loops, loop{name, reflect.ValueOf(function), declines})
}

type number interface {
	~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Sum makes a loop's own statements follow the order of a float sum or product.
type Sum[T number] struct {
	Lanes    [32]T
	variable *T
	before   T
	multiply bool
	lane     int
}

// NewSum takes over a variable until Finish.
func NewSum[T number](variable *T, multiply bool) Sum[T] {
	s := Sum[T]{variable: variable, before: *variable, multiply: multiply}
	for i := range s.Lanes {
		s.Lanes[i] = s.identity()
	}
	*variable = s.identity()
	return s
}

func (s *Sum[T]) identity() T {
	var zero T
	if s.multiply {
		return 1
	}
	return -zero
}

func (s *Sum[T]) combined(x, y T) T {
	if s.multiply {
		return x * y
	}
	return x + y
}

// Next puts the term so far in its lane, and starts that of the given iteration.
func (s *Sum[T]) Next(iteration int) {
	s.Lanes[s.lane] = s.combined(s.Lanes[s.lane], *s.variable)
	s.lane, *s.variable = iteration%len(s.Lanes), s.identity()
}

// Finish leaves the result in the variable.
func (s *Sum[T]) Finish() {
	s.Next(0)
	*s.variable = s.before
	for _, lane := range s.Lanes {
		*s.variable = s.combined(*s.variable, lane)
	}
}
