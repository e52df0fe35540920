//go:build !gopar

// Package fusion has adjacent loops that make one pass over their data.
package fusion

// Rod is a row of temperatures.
type Rod struct {
	N    int
	Heat []float32
}

// Diffuse copies the temperatures to old, and then smooths them. It returns their sum before that.
func Diffuse(old []float32, r *Rod) (total float32) {
	//par:region
	{
		//par:reduction sum(total)
		for i := range old {
			old[i] = r.Heat[i]
			total += old[i]
		}
		//par:parallel
		for i := 1; i < r.N-1; i++ {
			r.Heat[i] = (old[i-1] + old[i+1]) / 2
		}
	}
	return total
}
