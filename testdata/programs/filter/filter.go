//go:build !gopar

// Filter paints a test picture, sharpens it, stretches its contrast and prints a checksum.
package main

import (
	"fmt"
	"hash/crc32"
	"image"
	"math"
)

// A Kernel is a 3×3 convolution with integer weights.
type Kernel struct {
	Weights [3][3]int
	Divisor int
}

var sharpen = Kernel{Weights: [3][3]int{{-1, -2, -1}, {-2, 20, -2}, {-1, -2, -1}}, Divisor: 8}

func clamp(v int) uint8 {
	if v < 0 {
		return 0
	}
	if v > 255 {
		return 255
	}
	return uint8(v)
}

// paint draws rings over two gradients.
func paint(img *image.RGBA) {
	b := img.Bounds()
	//par:parallel
	for y := b.Min.Y; y < b.Max.Y; y++ {
		i := img.PixOffset(b.Min.X, y)
		for x := b.Min.X; x < b.Max.X; x++ {
			img.Pix[i+0] = uint8(128 + 60*math.Sin(math.Hypot(float64(x-200), float64(y-150))/7))
			img.Pix[i+1] = uint8(64 + x/5)
			img.Pix[i+2] = uint8(64 + y/4)
			img.Pix[i+3] = 0xff
			i += 4
		}
	}
}

// convolve applies k to all of src but its border.
func convolve(src *image.RGBA, k *Kernel) *image.RGBA {
	b := src.Bounds().Inset(1)
	dst := image.NewRGBA(b)
	//par:parallel
	for y := b.Min.Y; y < b.Max.Y; y++ {
		si, di := src.PixOffset(b.Min.X, y), dst.PixOffset(b.Min.X, y)
		for x := 0; x < b.Dx(); x, si, di = x+1, si+4, di+4 {
			var red, green, blue int
			for ky, row := range k.Weights {
				at := si + (ky-1)*src.Stride - 4
				for _, weight := range row {
					red += weight * int(src.Pix[at])
					green += weight * int(src.Pix[at+1])
					blue += weight * int(src.Pix[at+2])
					at += 4
				}
			}
			out := dst.Pix[di : di+4 : di+4]
			out[0], out[1], out[2] = clamp(red/k.Divisor), clamp(green/k.Divisor), clamp(blue/k.Divisor)
			out[3] = src.Pix[si+3]
		}
	}
	return dst
}

// histogram counts the pixels of each brightness.
func histogram(img *image.RGBA) (counts [256]int) {
	b := img.Bounds()
	//par:reduction sum(counts)
	for y := b.Min.Y; y < b.Max.Y; y++ {
		for x := b.Min.X; x < b.Max.X; x++ {
			c := img.RGBAAt(x, y)
			counts[(299*int(c.R)+587*int(c.G)+114*int(c.B))/1000]++
		}
	}
	return counts
}

// equalise spreads the brightnesses evenly.
func equalise(img *image.RGBA) {
	var curve [256]uint8
	seen, pixels := 0, len(img.Pix)/4
	for level, count := range histogram(img) {
		seen += count
		curve[level] = uint8(255 * seen / pixels)
	}
	//par:parallel
	for i := 0; i < len(img.Pix); i += 4 {
		for channel := range 3 {
			img.Pix[i+channel] = curve[img.Pix[i+channel]]
		}
	}
}

func main() {
	picture := image.NewRGBA(image.Rect(0, 0, 640, 480))
	paint(picture)
	detail := picture.SubImage(image.Rect(20, 10, 630, 470)).(*image.RGBA)
	result := convolve(detail, &sharpen)
	equalise(result)
	fmt.Printf("%v %08x %v\n", result.Bounds(), crc32.ChecksumIEEE(result.Pix), result.At(100, 100))
}
