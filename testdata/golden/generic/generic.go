//go:build !gopar

// Package generic has a loop with a plan for each type that its constraint allows.
package generic

// Number is what a Vector holds.
type Number interface{ ~int32 | ~float32 | ~float64 }

// Vector is a list of numbers.
type Vector[T Number] struct{ Values []T }

// Scale multiplies every element by k.
func (v *Vector[T]) Scale(k T) {
	//par:parallel
	for i := range v.Values {
		v.Values[i] *= k
	}
}
