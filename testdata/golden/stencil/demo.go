package stencil

import "fmt"

// Demo relaxes into another grid, and then in place.
func Demo() {
	a, b := make([][]float32, 7), make([][]float32, 7)
	for i := range a {
		a[i], b[i] = make([]float32, 21), make([]float32, 21)
		for j := range a[i] {
			a[i][j] = float32(i*j%11) / 3
		}
	}
	fmt.Println(Relax(a, b), Relax(b, b))
	fmt.Println(b)
}
