//go:build !gopar

//go:generate go tool gopar

package main

import "math"

// softening keeps a body's pull on itself, and on a close neighbour, finite.
const softening = 1e-4

// accelerate sets ax, ay and az to the pull of all the bodies on each.
func accelerate(ax, ay, az, x, y, z, mass []float64) {
	//par:parallel
	for i := range x {
		var sumX, sumY, sumZ float64
		for j := range x {
			dx, dy, dz := x[j]-x[i], y[j]-y[i], z[j]-z[i]
			squared := dx*dx + dy*dy + dz*dz + softening
			pull := mass[j] / (squared * math.Sqrt(squared))
			sumX += pull * dx
			sumY += pull * dy
			sumZ += pull * dz
		}
		ax[i], ay[i], az[i] = sumX, sumY, sumZ
	}
}
