package plain

import "fmt"

// Demo passes slices that are apart, equal and overlapping.
func Demo() {
	x, y := make([]float32, 43), make([]float32, 43)
	for i := range x {
		x[i] = float32(i) / 7
	}
	Axpy(0.3, x, y)
	Axpy(0.3, y, y)
	Axpy(0.3, y, y[1:])
	fmt.Println(y)
}
