package region

import "fmt"

// Demo runs each loop, and one of them into a panic.
func Demo() {
	m := &Image{Pixels: make([]float32, 40*30), Width: 40, Height: 30}
	for i := range m.Pixels {
		m.Pixels[i] = float32(i * i % 17)
	}
	out := make([][]float32, m.Height)
	for y := range out {
		out[y] = make([]float32, m.Width)
	}
	fmt.Println(Edges(out, m))

	lengths := make([]int, 2)
	Measure(lengths, []string{"one", "three"})
	bins, keys := make([]int32, 5), make([]int8, 600)
	for i := range keys {
		keys[i] = int8(i * i % 5)
	}
	Count(bins, keys)
	fmt.Println(lengths, bins, out[7])

	points, shades := make([]Vec, 300), make([]float32, 300)
	for i := range points {
		points[i] = Vec{float32(i%7 - 3), float32(i%5 - 1)}
	}
	Shade(shades, points, Light{Gain: 0.25, Levels: 3})
	fmt.Println(shades[:35], shades[299])

	defer func() { fmt.Println(recover()) }()
	keys[400], keys[500] = -3, 9
	Count(bins, keys)
}
