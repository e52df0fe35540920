//go:build !gopar

// This program runs one solve of samples/sparse for each argument, such as
// "cg,ell,diagonal,60", on a Poisson grid. The last field is the cap.
package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gopar/gopar/samples/sparse"
)

const grid = 24

func main() {
	for _, arg := range os.Args[1:] {
		fields := strings.Split(arg, ",")
		solve(fields[0], fields[1], fields[2], must(strconv.Atoi(fields[3])))
	}
}

func solve(method, storage, preconditioner string, iterations int) {
	rows := must(sparse.Poisson(grid))
	var a sparse.Operator
	switch storage {
	case "method":
		a = stencil{grid}
	case "closure":
		a = sparse.Func{N: rows.Rows, Apply: func(y, x []float64) { stencil{grid}.MulVec(y, x) }}
	default:
		var format sparse.Format
		must(0, format.UnmarshalText([]byte(storage)))
		if format == sparse.FormatHYB {
			rows = withLongRows(rows)
		}
		a = must(sparse.Convert(rows, format))
	}
	var history []float64
	options := sparse.Options{MaxIterations: iterations, Monitor: func(iteration int, residual float64) bool {
		history = append(history, residual)
		fmt.Printf("%d %x\n", iteration, residual)
		return true
	}}
	if preconditioner == "diagonal" {
		options.Preconditioner = must(sparse.NewDiagonal(rows))
	}
	solver := sparse.CG
	if method == "bicgstab" {
		solver = sparse.BiCGSTAB
	}
	b := make([]float64, rows.Rows)
	for i := range b {
		b[i] = math.Sqrt(float64(i))
	}
	result := must(solver(a, b, options))
	fmt.Println(result.Stop, result.Residual, slices.Max(result.X), slices.Max(result.R), len(history))
}

// withLongRows couples two inner nodes, so that HYB needs both its parts.
func withLongRows(rows *sparse.CSR) *sparse.CSR {
	a := rows.COO()
	const i, j = grid + 1, 3*grid + 3
	return must(sparse.NewCSR(a.Rows, a.Cols, append(a.Row, i, j), append(a.Col, j, i), append(a.Val, 0.01, 0.01)))
}

// stencil is the Poisson matrix without its entries.
type stencil struct{ side int }

func (s stencil) Dims() (rows, cols int) { return s.side * s.side, s.side * s.side }

func (s stencil) MulVec(y, x []float64) {
	side := s.side
	//par:region
	//par:parallel
	for i := range y {
		sum := 4 * x[i]
		if i >= side {
			sum -= x[i-side]
		}
		if i%side > 0 {
			sum -= x[i-1]
		}
		if i%side < side-1 {
			sum -= x[i+1]
		}
		if i+side < len(x) {
			sum -= x[i+side]
		}
		y[i] = sum
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
