//go:build !gopar

package redefined

// Halves changes only the first half of u, by subtraction.
func Halves(u []float64) []float64 {
	//par:parallel
	for p := 0; p < len(u); p++ { // runs: cpu
		u[p] = min(u[p], 3)
	}
	return u
}

// Thirds computes in double precision.
func Thirds(u []float32) []float32 {
	//par:parallel
	for p := range u { // runs: vector
		u[p] = float32(u[p] / 3)
	}
	return u
}

// Total uses each of the constants.
func Total(xs []int64) (total int64) {
	//par:reduction sum(total)
	for _, e := range xs { // runs: vector
		total += e + (gopar + par + runtime + unsafe + math + builtin + cpu + max + make + copy + new + true + nil)
	}
	return total
}
