package sparse_test

import (
	"fmt"
	"log"

	"github.com/gopar/gopar/samples/sparse"
)

func Example() {
	// Entries come in any order, and the two at (0, 0) are summed.
	a, err := sparse.NewCSR(2, 2, []int32{1, 0, 0, 1, 0}, []int32{1, 0, 1, 0, 0}, []float64{3, 2, 1, 1, 2})
	if err != nil {
		log.Fatal(err)
	}
	options := sparse.DefaultOptions()
	if options.Preconditioner, err = sparse.NewDiagonal(a); err != nil {
		log.Fatal(err)
	}
	result, err := sparse.CG(a, []float64{6, 7}, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v in %d iterations: %.3f\n", result.Stop, result.Iterations, result.X)
	// Output: converged in 2 iterations: [1.000 2.000]
}

func ExampleConvert() {
	a := &sparse.Dense{Rows: 2, Cols: 3, Val: []float64{1, 2, 0, 0, 3, 4}}
	b, err := sparse.Convert(a, sparse.FormatDIA)
	if err != nil {
		log.Fatal(err)
	}
	y := make([]float64, 2)
	b.MulVec(y, []float64{1, 10, 100})
	fmt.Println(b.(*sparse.DIA).Offset, y)
	// Output: [0 1] [21 430]
}

// A matrix-free operator, and a monitor.
func ExampleFunc() {
	shiftAndAdd := sparse.Func{N: 3, Apply: func(y, x []float64) {
		for i := range y {
			y[i] = 2*x[i] + x[(i+1)%len(x)]
		}
	}}
	options := sparse.DefaultOptions()
	options.Monitor = func(iteration int, _ float64) bool {
		fmt.Println("iteration", iteration)
		return true
	}
	result, err := sparse.BiCGSTAB(shiftAndAdd, []float64{4, 7, 7}, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", result.X)
	// Output:
	// iteration 1
	// iteration 2
	// iteration 3
	// [1.000 2.000 3.000]
}

// The temperature along a rod whose ends are held at 10 and 40.
func ExampleDirichlet() {
	rod := &sparse.DIA{Rows: 4, Cols: 4, Offset: []int{-1, 0, 1}, Val: []float64{0, -1, -1, -1, 1, 2, 2, 1, -1, -1, -1, 0}}
	ends := []sparse.Known{{Node: 0, Value: 10}, {Node: 3, Value: 40}}
	system, err := sparse.NewDirichlet(rod.CSR(), make([]float64, 4), ends, sparse.Eliminate)
	if err != nil {
		log.Fatal(err)
	}
	result, err := sparse.CG(system.A, system.B, sparse.DefaultOptions())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", system.Expand(result.X))
	// Output: [10.0 20.0 30.0 40.0]
}
