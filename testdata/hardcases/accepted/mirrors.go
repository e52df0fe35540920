//go:build !gopar

package main

// Tiled nests that compute one triangle of a symmetric matrix, and store it to both.

func init() {
	register(mirroredCovariance, mirroredBelowTheDiagonal, mirroredUnlike, mirroredAcrossTheDiagonal, smallBatch)
}

func mirroredCovariance(n int) any {
	_, size, depth := extents(n)
	cov, data := gridOf(floats[float64](size*size), size, size), gridOf(floats[float64](depth*size), depth, size)
	//par:parallel
	for p := 1; p < size; p++ { // runs: tiled
		for q := p; q < size; q++ {
			for r := range depth {
				cov[p][q] += data[r][p] * data[r][q]
			}
			cov[q][p] = cov[p][q]
		}
	}
	return cov
}

// The first row is empty, and the two stores differ.
func mirroredBelowTheDiagonal(n int) any {
	_, size, depth := extents(n)
	d, x := floats[float32](size*size), floats[float32](size*depth)
	//par:parallel
	for p := range size { // runs: tiled
		for q := range p {
			sum := d[q*size+p]
			for r := range depth {
				sum += x[p*depth+r] * x[q*depth+r]
			}
			d[p*size+q], d[q*size+p] = sum, -sum
		}
	}
	return d
}

// On the diagonal the first store changes what the sum starts from.
func mirroredUnlike(n int) any {
	_, size, depth := extents(n)
	d, x := gridOf(floats[float64](size*size), size, size), gridOf(floats[float64](size*depth), size, depth)
	//par:parallel
	for p := range size { // runs: untiled
		for q := p; q < size; q++ {
			d[q][p] = 1
			sum := d[p][q]
			for r := range depth {
				sum += x[p][r] * x[q][r]
			}
			d[p][q], d[q][p] = sum, sum
		}
	}
	return d
}

// One iteration of the annotated loop holds the whole nest, whose rows meet.
func mirroredAcrossTheDiagonal(n int) any {
	_, size, depth := extents(n)
	d, x := [][][]float64{gridOf(floats[float64](size*size), size, size)}, gridOf(floats[float64](size*depth), size, depth)
	//par:parallel
	for _, own := range d { // runs: untiled
		for p := 1; p < size; p++ {
			for q := p - 1; q < size; q++ {
				sum := float64(p)
				for r := range depth {
					sum += x[p][r] * x[q][r]
				}
				own[p][q], own[q][p] = sum, sum
			}
		}
	}
	return d
}

// Tiles do not pay for so small a product, and it keeps its vector kernel.
func smallBatch(n int) any {
	count, size := n/8, 9+n%2
	a, c := floats[float32](count*size*size), make([]float32, count*size*size)
	//par:parallel
	for batch := range count { // runs: vector tiled
		for p := range size {
			for q := range size {
				var sum float32
				for r := range size {
					sum += a[(batch*size+p)*size+r] * a[(batch*size+r)*size+q]
				}
				c[(batch*size+p)*size+q] = sum
			}
		}
	}
	return c
}
