package cancel

import "fmt"

// Demo prints only the iterations before the error, since later ones may have run.
func Demo() {
	for _, x := range [][]float64{{1, 2, 3}, {1, 2, 3, 4, -5, 6, 0, 8, -9}} {
		y := make([]float64, len(x))
		n, err := Logs(x, y)
		fmt.Println(y[:n], err)
	}
}
