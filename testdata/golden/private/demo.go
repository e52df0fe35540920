package private

import "fmt"

// Demo also prints what the last iteration left.
func Demo() {
	rows, work := [][]int{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}}, make([]int, 3)
	first := Rotate(rows, work)
	fmt.Println(rows, work, first)
}
