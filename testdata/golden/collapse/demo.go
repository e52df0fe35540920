package collapse

import "fmt"

// Demo takes both sides of the condition.
func Demo() {
	steps := make([]int, 13*7)
	for _, limit := range []int{5, 50} {
		Escape(steps, 13, 7, limit)
		fmt.Println(steps)
	}
}
