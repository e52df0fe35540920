//go:build !gopar

// Package errors pins the wording and the columns of the commonest errors.
package errors

func sweep(a [][]float64, n int) {
	//par:parallel
	for i := 1; i < n; i++ {
		for j := 1; j < n; j++ {
			a[i][j] = (a[i-1][j] + a[i][j-1]) / 2
		}
	}
}

func undeclared(x []float64) (total float64) {
	//par:parallel
	for _, v := range x {
		total += v
	}
	return total
}

func running(x []int) (total int) {
	//par:reduction sum(total)
	for i, v := range x {
		total += v
		x[i] = total
	}
	return total
}

func leaves(x []int) int {
	//par:parallel
	for i, v := range x {
		if v < 0 {
			return i
		}
	}
	return -1
}

func misspelt(x []int) {
	//par:parallel schedule(static) privat(x)
	for i := range x {
		x[i] = i
	}
}
