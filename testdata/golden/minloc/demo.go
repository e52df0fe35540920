package minloc

import "fmt"

// Demo searches data with many ties.
func Demo() {
	x := make([]float64, 5000)
	for i := range x {
		x[i] = float64((i*37 + 11) % 101)
	}
	fmt.Println(Lowest(x))
}
