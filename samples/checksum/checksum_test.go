package checksum

import (
	"math"
	"slices"
	"testing"
)

func TestSmallChangesShow(t *testing.T) {
	original := []float64{0, 1, 2, 3}
	changes := map[string][]float64{
		"last bit":      {0, math.Nextafter(1, 2), 2, 3},
		"sign of zero":  {math.Copysign(0, -1), 1, 2, 3},
		"two signs":     {0, -1, -2, 3},
		"swap":          {0, 2, 1, 3},
		"trailing zero": {0, 1, 2, 3, 0},
	}
	for name, changed := range changes {
		if Float64(changed) == Float64(original) {
			t.Errorf("%s: %v has the checksum of %v", name, changed, original)
		}
	}
}

func TestOnlyBitsAndPositionsCount(t *testing.T) {
	const rows, cols = 300, 701
	floats, ints := make([]float32, rows*cols), make([]int32, rows*cols)
	for i := range floats {
		floats[i] = float32(i%1000-500) / 7
		ints[i] = int32(math.Float32bits(floats[i]))
	}
	want := Float32(floats)
	if got := Int32(ints); got != want {
		t.Errorf("Int32 of the same bits = %x, want %x", got, want)
	}
	if got := Float32Grid(slices.Collect(slices.Chunk(floats, cols))); got != want {
		t.Errorf("Float32Grid of the same elements = %x, want %x", got, want)
	}
}
