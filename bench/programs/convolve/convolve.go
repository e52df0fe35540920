//go:build !gopar

//go:generate go tool gopar

package main

// convolve sets each pixel of out that is at least radius from the edge to the
// weighted sum of the square around the same pixel of in.
func convolve(out, in, weights []float32, width, height, radius int) {
	side := 2*radius + 1
	//par:parallel
	for y := radius; y < height-radius; y++ {
		for x := radius; x < width-radius; x++ {
			var sum float32
			for dy := -radius; dy <= radius; dy++ {
				for dx := -radius; dx <= radius; dx++ {
					sum += weights[(dy+radius)*side+dx+radius] * in[(y+dy)*width+x+dx]
				}
			}
			out[y*width+x] = sum
		}
	}
}
