//go:build !gopar

package main

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/bits"
	"math/cmplx"
	oldrand "math/rand"
	"math/rand/v2"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// The standard library in a body, and the parts of Go beyond numbers.

func init() {
	register(
		mathFunctions, bitFunctions, complexFunctions, sortOwnRow, sortOwnCopy, searchSharedSlice,
		generatorMadeInBody, oldGeneratorMadeInBody, sharedGenerator, imageGetters, errorsMadeInBody,
		stringsInBody, mapsInBody, typeSwitchInBody,
		atomicCounter, atomicCounterVouchedFor, mutexGuardedSum, channelSend,
	)
}

func mathFunctions(n int) any {
	u := floats[float64](n)
	//par:parallel
	for p, e := range u { // runs: cpu
		sin, cos := math.Sincos(e)
		u[p] = math.Exp(sin) + math.Hypot(e, cos) + math.Log1p(e*e) + math.Pow(2, cos) + math.Round(e)
	}
	return u
}

func bitFunctions(n int) any {
	u := ints[uint64](n)
	//par:parallel
	for p, e := range u { // runs: cpu
		high, low := bits.Mul64(e, bits.Reverse64(e))
		u[p] = bits.RotateLeft64(high^low, bits.OnesCount64(e)+bits.Len(uint(p)))
	}
	return u
}

func complexFunctions(n int) any {
	u, angles := make([]complex128, n), floats[float64](n)
	//par:parallel
	for p, angle := range angles { // runs: cpu
		z := cmplx.Rect(2, angle)
		u[p] = cmplx.Sqrt(z) * cmplx.Conj(z) / complex(cmplx.Abs(z), 1)
	}
	return u
}

func sortOwnRow(n int) any {
	a, b := grid[float64](n), grid[float64](n)
	//par:parallel
	for p := range a { // runs: cpu
		slices.Sort(a[p])
		slices.Reverse(a[p])
		sort.Float64s(b[p])
	}
	return all(a, b)
}

func sortOwnCopy(n int) any {
	medians, xs := make([]int, n/4), below[int](n+5, 100)
	//par:parallel
	for p := range medians { // runs: cpu
		window := slices.Clone(xs[p : p+5])
		sort.Slice(window, func(i, j int) bool { return window[i] < window[j] })
		slices.SortFunc(window[1:], func(a, b int) int { return b - a })
		medians[p] = window[2]
	}
	return medians
}

func searchSharedSlice(n int) any {
	u, edges := below[int](n, 100), []int{3, 20, 21, 70}
	//par:parallel
	for p, e := range u { // runs: cpu
		at, _ := slices.BinarySearch(edges, e)
		u[p] = at + sort.SearchInts(edges, e/2) + slices.Index(edges, e) + slices.Max(edges)
	}
	return u
}

func generatorMadeInBody(n int) any {
	u := make([]float64, n)
	//par:parallel
	for p := range u { // runs: cpu
		rng := rand.New(rand.NewPCG(7, uint64(p)))
		u[p] = rng.NormFloat64() + float64(rng.IntN(10))
	}
	return u
}

func oldGeneratorMadeInBody(n int) any {
	u := make([]int, min(n, 8)) // seeding is slow
	//par:parallel
	for p := range u { // runs: cpu
		u[p] = oldrand.New(oldrand.NewSource(int64(p))).Intn(1000)
	}
	return u
}

func sharedGenerator(n int) any { return Noise(n, rand.New(rand.NewPCG(1, 2))) }

// Noise is exported, so that the source behind rng cannot be known.
func Noise(n int, rng *rand.Rand) []uint64 {
	u := make([]uint64, n)
	//par:parallel
	for p := range u { // runs: seq; want `Uint64.*(pure|independent)`
		u[p] = rng.Uint64()
	}
	return u
}

func imageGetters(n int) any {
	rows, cols := shape(n)
	img := image.NewRGBA(image.Rect(2, 3, 2+cols, 3+rows))
	copy(img.Pix, ints[uint8](len(img.Pix)))
	gray, u := image.NewGray(img.Bounds()), make([]uint32, rows*cols)
	copy(gray.Pix, ints[uint8](len(gray.Pix)))
	//par:parallel
	for y := range rows { // runs: cpu
		for x := range cols {
			corner := img.Bounds().Min
			var c color.RGBA = img.RGBAAt(corner.X+x+1, corner.Y+y-1)
			r, _, _, _ := img.At(corner.X+x, corner.Y+y).RGBA()
			u[y*cols+x] = r + uint32(c.G) + uint32(gray.GrayAt(x, y).Y)
		}
	}
	return u
}

func errorsMadeInBody(n int) any {
	xs, errs := below[int](n, 20), make([]error, n)
	//par:parallel
	for p, e := range xs { // runs: cpu
		switch e {
		case 0:
			errs[p] = errors.New("zero")
		case 1:
			errs[p] = fmt.Errorf("element %d: %w", p, errNegative)
		}
	}
	return summary([]byte(fmt.Sprint(errors.Join(errs...))))
}

func stringsInBody(n int) any {
	u := drawn(n, "go", "pär", "")
	//par:parallel
	for p, s := range u { // runs: cpu
		runes := 0
		for range s {
			runes++
		}
		u[p] = strings.ToUpper(s) + strconv.Itoa(p+runes)
	}
	return u
}

func mapsInBody(n int) any {
	u, prices := below[int](n/4, 4), map[int]int{0: 5, 2: 9}
	//par:parallel
	for p, e := range u { // runs: cpu
		seen := map[int]bool{e: true}
		seen[p%4] = true
		u[p] = prices[e] + len(seen)
	}
	return u
}

func typeSwitchInBody(n int) any {
	values, u := drawn[any](n, 3, 2.5, "four", nil), make([]float64, n)
	//par:parallel
	for p, value := range values { // runs: cpu
		switch value := value.(type) {
		case int:
			u[p] = float64(value)
		case float64:
			u[p] = value
		case string:
			u[p] = float64(len(value))
		}
	}
	return u
}

func atomicCounter(n int) any {
	tickets := make([]int64, n)
	var next atomic.Int64
	//par:parallel
	for p := range tickets { // runs: seq; want `(next|Add|atomic).*independent`
		tickets[p] = next.Add(1)
	}
	return tickets
}

func atomicCounterVouchedFor(n int) any {
	xs, total := ints[int64](n), int64(0)
	//par:parallel independent
	for _, e := range xs { // runs: cpu
		atomic.AddInt64(&total, e)
	}
	return total
}

func mutexGuardedSum(n int) any {
	xs, total := floats[float64](n), 0.0
	var mu sync.Mutex
	//par:parallel
	for _, e := range xs { // runs: seq; want `(mu|Lock|total).*independent`
		mu.Lock()
		total += e
		mu.Unlock()
	}
	return total
}

func channelSend(n int) any {
	results, order := make(chan int, n), []int{}
	//par:parallel
	for p := range n { // runs: seq; want `independent`
		results <- p
	}
	close(results)
	for p := range results {
		order = append(order, p)
	}
	return order
}
