package unknown

import "fmt"

// Demo repeats positions only where that is allowed.
func Demo() {
	dst, src := make([]int, 6), []int{10, 11, 12, 13, 14, 15}
	Scatter(dst, src, []int{2, 0, 2, 0, 2, 5})
	fmt.Println(dst)
	Permute(dst, src, []int{5, 3, 1, 0, 2, 4})
	fmt.Println(dst)
}
