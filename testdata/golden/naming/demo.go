package naming

import "fmt"

const gopar, par, runtime, builtin, unsafe, min = 2, 3, 4, 5, 6, 7

// Demo leaves an element out at each end.
func Demo() {
	x := []float64{par, runtime, 0, -builtin, unsafe, -min, 100}
	fmt.Println(Norm(x, 1, len(x)-1), x)
}
