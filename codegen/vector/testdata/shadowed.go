// Package shadowed declares the names that generated code would like to use.
package shadowed

type (
	word  = int32
	float = float64
)

const (
	len, cap, uint, float32, nil, any = 1, 2, 3, 4, 5, 6
	unsafe, math, simd, slices        = 7, 8, 9, 10
	goparSIMD, goparUnsafe            = 11, 12
)

type int struct{}

func unrelated(min, max word) word { return min + max }

type holder struct{ rows [][]float }

func Names(h *holder, g, level []float, end, T, AX word, p bool, total float) float {
	for j, v := range g {
		level[j] = h.rows[AX&1][j] + float(max(end, T)) + g[0:][j]*v
		if p {
			total = min(total, level[j])
		}
	}
	return total
}
