// Package memory has narrow, strided and indirect accesses, whose kernels run only whole steps.
package memory

import "math/bits"

type narrow interface{ int8 | uint8 | int16 | uint16 }

func Wraps[T narrow](x, y []T, s T) {
	for j := range x {
		y[j] = (x[j]*s+y[j])>>1 - (-x[j]^T(j))/3 + min(x[j]-s, ^y[j])%7 + x[j]<<(uint8(y[j])&31) + y[j]>>uint16(x[j]) + x[j]/(y[j]|1)
	}
}

func Converts[T narrow](x []T, f []float32, w []int64) {
	for j := range x {
		f[j], w[j], x[j] = float32(x[j]), int64(x[j])*int64(int8(w[j]))+int64(uint64(x[j])>>3), T(f[j])+T(w[j])
	}
}

func Totals[T int8 | uint16](x []T, best T) (T, int, int) {
	sum, at := 0, -1
	for j, v := range x {
		sum += int(v)
		if v > best {
			best, at = v, j
		}
	}
	return best, at, sum
}

func Checksum(x []uint8, sum, most uint8) (uint8, uint8) {
	for _, v := range x {
		sum += v
		most = max(most, v)
	}
	return sum, most
}

func clamp(v int) uint8 {
	if v < 0 {
		return 0
	}
	if v > 255 {
		return 255
	}
	return uint8(v)
}

func Brighten(pix []uint8, gain, bias int) {
	for j, v := range pix {
		pix[j] = clamp(int(v)*(gain*100)/255 + bias - 20)
	}
}

// Immodest declines a factor that needs 64 bits.
func Immodest(pix []uint8, shift int) {
	for j, v := range pix {
		pix[j] = clamp(int(v) * (1 << (shift * 9)) >> 20)
	}
}

func Packed[T narrow](x, y, z []T, s T) {
	for j := range x {
		v := min(x[j]+s, y[j]) &^ max(-y[j], 3)
		if x[j] < s || x[j] <= y[j] && v != 3 {
			v ^= s
		}
		y[j], z[j] = v, x[j]-y[j]
	}
}

func PackedWider[T int8 | uint8](x, y []T, z []int16, bias int) {
	for j := range x {
		z[j] += int16(x[j]*3+y[j]<<2)>>1 + int16(clamp(int(x[j])+bias))
		y[j] = T(uint(uint8(x[j]))*uint(uint8(y[j]))/255) + T(uint8(x[j])/3) + x[j]>>2
	}
}

func Threshold[T uint8 | int16](x, y []T, limit T) {
	for j := range x {
		if x[j] > limit {
			y[j] = 100
		}
	}
}

func Flags(x []float64, keep, seen []bool) {
	for j := range x {
		if keep[j] != (x[j] > 0) {
			seen[j] = !seen[j]
		}
		keep[j] = x[j] < 1
	}
}

func Sobel(src, dst []uint8) {
	w := len(src) / 3
	for x := w + 1; x < 2*w-1; x++ {
		gx := int(src[x-w+1]) + 2*int(src[x+1]) + int(src[x+w+1]) - int(src[x-w-1]) - 2*int(src[x-1]) - int(src[x+w-1])
		if gx < 0 {
			gx = -gx
		}
		dst[x] = clamp(gx/3 + (gx-500)/7 + gx%10)
	}
}

func Grey(pix, grey []uint8) {
	for x := range len(pix) / 4 {
		grey[x] = uint8((299*int(pix[4*x]) + 587*int(pix[4*x+1]) + 114*int(pix[4*x+2])) / 1000)
	}
}

func Luma(pix, grey []uint8) {
	for x := range len(pix) / 3 {
		grey[x] = uint8(0.299*float64(pix[3*x]) + 0.587*float64(pix[3*x+1]) + 0.114*float64(pix[3*x+2]))
	}
}

func Blend(a, b []uint8) {
	for p := 0; p < len(a)-3; p += 4 {
		alpha := uint32(b[p+3])
		for c := range 3 {
			a[p+c] = uint8((uint32(a[p+c])*(255-alpha) + uint32(b[p+c])*alpha) / 255)
		}
		a[p+3] = 255
	}
}

func KeepAlpha(pix []uint8, bias int) {
	for p := 0; p < len(pix)-3; p += 4 {
		px := pix[p : p+4 : p+4]
		px[0] = clamp(int(px[0]) + bias)
		px[1] = clamp(int(px[1]) + bias)
		px[2] = clamp(int(px[2]) + int(px[0]))
	}
}

func Key(pix []uint8) {
	for x := range len(pix) / 4 {
		if px := pix[4*x:]; px[1] > 128 {
			px[0], px[1], px[2], px[3] = px[2], 0, px[0], 7
		}
	}
}

// ShortWindow declines an index beyond the subslice, though it is within the slice.
func ShortWindow(x, y []float32, k int) {
	for j := range len(x) / 8 {
		y[j] = x[4*j : 4*j+2][k]
	}
}

// Shifted declines when a store feeds a load of the same iteration.
func Shifted(pix []uint8, k int) {
	dst := pix[min(k%2, len(pix)):]
	for x := range len(pix)/4 - 1 {
		dst[4*x] = pix[4*x] + 1
		dst[4*x+1] = pix[4*x+1] + 2
	}
}

func Interleave[T uint8 | int16 | float32 | float64](x, y, two, three []T) {
	for j := range len(x) / 3 {
		two[2*j], two[2*j+1] = x[j], y[2*j+1]
		three[3*j+2], three[3*j], three[3*j+1] = x[3*j], x[3*j+2], y[j]
	}
}

func Mirror[T int8 | uint16 | int32 | float64](x, y, z []T) {
	for j := range len(x) / 2 {
		y[j] = x[len(x)-1-j]
		z[len(x)-1-2*j], z[len(x)-2-2*j] = x[j], x[len(x)-1-2*j]
	}
}

func Downward[T uint8 | float32](x, y, z []T, n int) {
	n += 2
	for j := len(x)/5 - 1; j >= 0; j-- {
		y[j] = x[3*j] + x[5*j+4] + x[-j*-1]
		z[len(z)-1-j] = x[(len(x)/5-1-j)*n]
	}
}

func Column[T int8 | float32 | float64](a, b []T, n, k int) {
	n += 4
	for j := range len(a) / n {
		if v := a[j*n+k]; v > 0 {
			b[j*n+k] = v * a[j*n]
		}
	}
}

type (
	colour   struct{ R, G, B, A uint8 }
	vector   struct{ x, y, z float32 }
	particle struct {
		alive    bool
		position vector
		name     string
		speed    [2]float64
		age      int16
	}
)

func (v vector) scaled(s float32) vector { return vector{v.x * s, v.y * s, v.z * s} }

func Swap(from, to []colour) {
	for j, c := range from {
		to[j] = colour{c.B, c.G / 2, c.R, 255 - c.A}
	}
}

func Scale(v []vector, s float32) {
	for j := range v {
		v[j] = v[j].scaled(s)
	}
}

func Move(particles []particle, dt float64) (energy float64) {
	for j := range particles {
		p := &particles[j]
		p.position.x += float32(p.speed[0] * dt)
		if p.alive {
			p.speed[1] -= dt * float64(p.age) / (dt*dt + 1)
			p.age++
		}
		energy += p.speed[0] * p.speed[1]
	}
	return energy
}

// Axis declines an axis that does not exist.
func Axis(points [][3]float64, out []float64, k int) {
	for j := range points {
		out[j] = points[j][k] * points[j][1]
	}
}

func Curve(pix []uint8, curve *[256]uint8) {
	for p := 0; p < len(pix)-1; p += 2 {
		pix[p] = curve[pix[p]]
		pix[p+1] = curve[255-pix[p+1]]
	}
}

// Palette declines from the first index that is out of range.
func Palette(pix []uint8, palette, out []colour, weight []int16, sum []int16) {
	for j := range pix {
		out[j] = palette[pix[j]]
		sum[j] += weight[pix[j]>>1]
	}
}

// Gather declines from the first index that is out of range.
func Gather[I int32 | int | uint16 | uint64, T float32 | float64](col []I, x, y []T) {
	for j := range col {
		y[j] += x[col[j]] * 2
	}
}

func GuardedGather(col []int, x, y []float64) {
	for j, c := range col {
		if c >= 0 && c < len(x) {
			y[j] += x[c]
		}
	}
}

// Scatter declines from the first index that is out of range.
func Scatter(x, y []float32, p []vector, k int) {
	for j := range x {
		y[j^k] = x[j] / 3
		if x[j] > 0 {
			p[j^1].y = x[j] / 7
		}
	}
}

// LateCheck declines from the first zero.
func LateCheck(x, y, z []int32) {
	for j := range x {
		y[j] = 1
		z[j] = 100 / x[j]
	}
}

func Bits(x []uint32, y []uint64, b []uint8, k int) {
	for j := range x {
		x[j] = bits.RotateLeft32(x[j], 5) + bits.RotateLeft32(x[j], int(int8(b[j]))) + uint32(bits.OnesCount32(x[j])+bits.Len32(x[j])<<8) ^ bits.ReverseBytes32(x[j])
		y[j] = bits.RotateLeft64(y[j], -k) + uint64(bits.OnesCount64(y[j])+bits.TrailingZeros64(y[j])<<8+bits.LeadingZeros(uint(y[j]))<<16) ^ bits.Reverse64(y[j])
		b[j] = bits.RotateLeft8(b[j], 3) + uint8(bits.OnesCount8(b[j])+bits.TrailingZeros16(uint16(b[j])))
	}
}
