package generic

import "fmt"

type metres float32

// Demo uses an integer, a float and a named type.
func Demo() {
	fmt.Println(scaled[int32](-3), scaled(0.1), scaled[metres](0.1))
}

func scaled[T Number](k T) []T {
	v := Vector[T]{Values: make([]T, 37)}
	for i := range v.Values {
		v.Values[i] = T(i)
	}
	v.Scale(k)
	return v.Values
}
