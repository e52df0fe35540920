//go:build !gopar

// Package collapse has two loops that form one space, with a schedule and a condition.
package collapse

// Escape stores how many steps each point of a grid takes to leave the Mandelbrot set.
func Escape(steps []int, width, height, limit int) {
	//par:parallel collapse(2) schedule(dynamic, 16) if(limit > 10)
	for y := range height {
		for x := range width {
			c := complex(3*float64(x)/float64(width)-2, 2*float64(y)/float64(height)-1)
			n := 0
			for z := c; n < limit && real(z)*real(z)+imag(z)*imag(z) < 4; z = z*z + c {
				n++
			}
			steps[y*width+x] = n
		}
	}
}
