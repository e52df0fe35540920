package sparse

// Poisson returns the 5-point Laplacian on a square grid whose nodes are
// numbered row by row: 4 on the diagonal, and -1 for each neighbour. It returns
// an error if the matrix would be larger than [MaxSize].
func Poisson(grid int) (*CSR, error) {
	if side := float64(grid); grid < 0 || 5*side*side > MaxSize {
		return nil, invalidf("a grid of side %d does not have between 0 and %d entries", grid, MaxSize)
	}
	n := grid * grid
	a := newRowWriter(n, n, 5*n-4*grid)
	for i := range grid {
		for j := range grid {
			node := i*grid + j
			if i > 0 {
				a.add(node-grid, -1)
			}
			if j > 0 {
				a.add(node-1, -1)
			}
			a.add(node, 4)
			if j < grid-1 {
				a.add(node+1, -1)
			}
			if i < grid-1 {
				a.add(node+grid, -1)
			}
			a.endRow()
		}
	}
	return a.CSR, nil
}
