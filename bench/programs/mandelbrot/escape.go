//go:build !gopar

//go:generate go tool gopar

package main

// escapeTimes sets each pixel to the steps that its point takes to leave the
// circle of radius 2, or to limit. The picture spans -2 to 1 and -1 to 1.
func escapeTimes(steps []int32, width, height, limit int) {
	dx, dy := 3/float64(width), 2/float64(height)
	//par:parallel
	for row := range height {
		for col := range width {
			cx, cy := float64(col)*dx-2, float64(row)*dy-1
			var x, y float64
			n := 0
			for ; n < limit && x*x+y*y <= 4; n++ {
				x, y = x*x-y*y+cx, 2*x*y+cy
			}
			steps[row*width+col] = int32(n)
		}
	}
}
