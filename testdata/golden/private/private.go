//go:build !gopar

// Package private has a work slice that needs the clause, and a scalar that does not.
package private

// Rotate moves each row's first element to its end, and returns the last one moved.
func Rotate(rows [][]int, work []int) (first int) {
	//par:parallel private(work)
	for _, row := range rows {
		first = row[0]
		for j := range work {
			work[j] = row[(j+1)%len(work)]
		}
		copy(row, work)
	}
	return first
}
