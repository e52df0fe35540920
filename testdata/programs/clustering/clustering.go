//go:build !gopar

// Clustering groups points by k-means, starting from centres that lie far apart.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

type Point []float64

func distance2(a, b Point) (sum float64) {
	for i := range a {
		d := a[i] - b[i]
		sum += d * d
	}
	return sum
}

func nearest(p Point, centres []Point) (index int, best float64) {
	best = math.Inf(1)
	for i, c := range centres {
		if d := distance2(p, c); d < best {
			index, best = i, d
		}
	}
	return index, best
}

// spreadCentres picks k points, each the farthest from those picked before.
func spreadCentres(points []Point, k int) []Point {
	centres := []Point{slices.Clone(points[0])}
	for len(centres) < k {
		farthest, gap := 0, 0.0
		//par:reduction maxloc(gap, farthest)
		for i, p := range points {
			if _, d := nearest(p, centres); d > gap {
				gap, farthest = d, i
			}
		}
		centres = append(centres, slices.Clone(points[farthest]))
	}
	return centres
}

// assign labels each point with its nearest centre.
func assign(points, centres []Point, labels []int) (moved int, inertia float64) {
	//par:reduction sum(moved, inertia)
	for i, p := range points {
		label, d := nearest(p, centres)
		if label != labels[i] {
			labels[i] = label
			moved++
		}
		inertia += d
	}
	return moved, inertia
}

// recentre moves each centre to the mean of its points, and returns how many those are.
func recentre(points, centres []Point, labels []int) []int {
	dim := len(centres[0])
	sums, sizes := make([]float64, len(centres)*dim), make([]int, len(centres))
	//par:reduction sum(sums, sizes)
	for i, p := range points {
		sizes[labels[i]]++
		for j, x := range p {
			sums[labels[i]*dim+j] += x
		}
	}
	//par:parallel
	for c, centre := range centres {
		if sizes[c] == 0 {
			continue
		}
		for j := range centre {
			centre[j] = sums[c*dim+j] / float64(sizes[c])
		}
	}
	return sizes
}

func blobs(n, dim, k int) []Point {
	rng := rand.New(rand.NewPCG(1, 2))
	points := make([]Point, n)
	for i := range points {
		blob := rng.IntN(k)
		points[i] = make(Point, dim)
		for j := range points[i] {
			points[i][j] = 5*float64(blob>>j&1) + rng.NormFloat64()
		}
	}
	return points
}

func main() {
	const k = 6
	points := blobs(20000, 8, k)
	centres, labels := spreadCentres(points, k), make([]int, len(points))
	for round := range 5 {
		moved, inertia := assign(points, centres, labels)
		sizes := recentre(points, centres, labels)
		fmt.Printf("round %d: %d moved, inertia %.6g, sizes %v\n", round, moved, inertia, sizes)
	}
	fmt.Printf("%.3f\n", centres)
}
