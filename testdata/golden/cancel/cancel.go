//go:build !gopar

// Package cancel has a loop that returns an error.
package cancel

import (
	"fmt"
	"math"
)

// Logs stores the logarithms of x in y, up to the first element that has none.
func Logs(x, y []float64) (int, error) {
	//par:parallel cancel
	for i, v := range x {
		if v <= 0 {
			return i, fmt.Errorf("x[%d] is %v", i, v)
		}
		y[i] = math.Log(v)
	}
	return len(x), nil
}
