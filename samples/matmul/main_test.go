package main

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/gopar/gopar/samples/checksum"
	"github.com/gopar/gopar/samples/internal/sampletest"
)

func TestMain(m *testing.M) { sampletest.Main(m, main) }

func TestKnownProduct(t *testing.T) {
	got := []int32{9, 9, 9, 9}
	multiply(got, []int32{1, 2, 3, 4}, []int32{5, 6, 7, 8}, 2)
	if want := []int32{19, 22, 43, 50}; !slices.Equal(got, want) {
		t.Errorf("product = %v, want %v", got, want)
	}
}

// plainProduct has no directive, so it is sequential in every build.
func plainProduct[T number](n int) []T {
	a, b := newInputs[T](n)
	c := make([]T, n*n)
	for i := range c {
		for k := range n {
			c[i] += a[i/n*n+k] * b[k*n+i%n]
		}
	}
	return c
}

func TestPrintsChecksumOfProduct(t *testing.T) {
	for _, n := range []int{1, 5, 131} {
		checksums := map[string]uint64{
			"int32":   checksum.Int32(plainProduct[int32](n)),
			"float32": checksum.Float32(plainProduct[float32](n)),
			"float64": checksum.Float64(plainProduct[float64](n)),
		}
		for elementType, sum := range checksums {
			got := sampletest.Output(t, "-n", strconv.Itoa(n), "-type", elementType, "-reps", "2")
			if want := []string{fmt.Sprintf("checksum=%016x", sum)}; !slices.Equal(got, want) {
				t.Errorf("n = %d, %s: output = %q, want %q", n, elementType, got, want)
			}
		}
	}
}

func TestFusedProductIsClose(t *testing.T) {
	const n = 67
	a, b := newInputs[float32](n)
	got := make([]float32, n*n)
	multiplyFused(got, a, b, n)
	for i, want := range plainProduct[float32](n) {
		if difference := got[i] - want; max(difference, -difference) > 1e-3 {
			t.Fatalf("element %d = %v, want about %v", i, got[i], want)
		}
	}
	want := []string{fmt.Sprintf("checksum=%016x", checksum.Float32(got))}
	if output := sampletest.Output(t, "-n", strconv.Itoa(n), "-type", "float32", "-fma"); !slices.Equal(output, want) {
		t.Errorf("output = %q, want %q", output, want)
	}
}

// With symmetric inputs a transposed operand would go unnoticed.
func TestInputsAreNotSymmetric(t *testing.T) {
	a, b := newInputs[int32](2)
	if a[1] == a[2] || b[1] == b[2] {
		t.Errorf("inputs = %v, %v; want neither symmetric", a, b)
	}
}

func TestWrongUsage(t *testing.T) {
	sampletest.WantUsageError(t, "-size", "-size", "3")
	sampletest.WantUsageError(t, "-n", "-n", "0")
	sampletest.WantUsageError(t, "-reps", "-reps", "0")
	sampletest.WantUsageError(t, "int8", "-type", "int8")
	sampletest.WantUsageError(t, "a.mtx", "a.mtx")
}
