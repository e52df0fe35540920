package floatsum

import "fmt"

// Demo prints only the digits that no order of additions changes.
func Demo() {
	x := make([]float64, 10007)
	for i := range x {
		x[i] = 1 / float64(i+1)
	}
	fmt.Printf("%.9f %.9f\n", Dot(x, x), Dot(x[:5], x[1:]))
}
