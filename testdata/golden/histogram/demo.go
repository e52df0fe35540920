package histogram

import "fmt"

// Demo counts into bins that are not empty.
func Demo() {
	bins, keys := []int{100, 0, 0, 0, 0, 0, 7}, make([]uint8, 5000)
	for i := range keys {
		keys[i] = uint8(i * i % 7)
	}
	Count(bins, keys)
	fmt.Println(bins)
}
