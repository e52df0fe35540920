package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// publicMatrices is the folder of the SuiteSparse files, which are kept beside the repository.
const publicMatrices = "../../shared/data/matrices"

// A matrixFile is a matrix for a program that reads Matrix Market files.
type matrixFile struct {
	public string // if not "", a file in publicMatrices, which the generated matrix stands in for
	rows   int
	// before returns the columns of row i to the left of its diagonal.
	before func(i int, random *rand.Rand) []int
}

// path returns the public file if it is there, and otherwise writes a symmetric,
// diagonally dominant matrix into dir. It also says which it is.
func (m matrixFile) path(dir string) (path, origin string, err error) {
	if path = filepath.Join(publicMatrices, m.public); m.public != "" {
		if _, err := os.Stat(path); err == nil {
			return path, m.public, nil
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	columns, entries := make([][]int, m.rows), m.rows
	for i := 1; i < m.rows; i++ {
		columns[i] = m.before(i, random)
		entries += len(columns[i])
	}
	path = filepath.Join(dir, "generated.mtx")
	file, err := os.Create(path)
	if err != nil {
		return "", "", err
	}
	out := bufio.NewWriter(file)
	fmt.Fprintf(out, "%%%%MatrixMarket matrix coordinate real symmetric\n%d %d %d\n", m.rows, m.rows, entries)
	for i, row := range columns {
		for _, j := range row {
			fmt.Fprintf(out, "%d %d %.16e\n", i+1, j+1, -random.Float64()/float64(len(row)))
		}
		fmt.Fprintf(out, "%d %d 2\n", i+1, i+1)
	}
	return path, "generated", errors.Join(out.Flush(), file.Close())
}

// scattered gives each row count entries, anywhere within reach of its diagonal.
func scattered(count, reach int) func(int, *rand.Rand) []int {
	return func(i int, random *rand.Rand) []int {
		columns := make([]int, count)
		for k := range columns {
			columns[k] = i - 1 - random.IntN(min(i, reach))
		}
		return columns
	}
}

// gridNeighbours gives each row the neighbours above and to the left in a grid.
func gridNeighbours(side int) func(int, *rand.Rand) []int {
	return func(i int, _ *rand.Rand) (columns []int) {
		if i >= side {
			columns = append(columns, i-side)
		}
		if i%side > 0 {
			columns = append(columns, i-1)
		}
		return columns
	}
}

// A reading times "cg -info", which reads and assembles a matrix.
type reading struct {
	matrixFile
	seconds target
}

func (r reading) measure(scratch string, opts options) ([]figure, error) {
	binary, err := translated(samples + "cg").build(scratch)
	if err != nil {
		return nil, err
	}
	path, _, err := r.path(scratch)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	var times []float64
	for range opts.runs {
		run, err := execute(".", binary, "-info", path)
		if err != nil {
			return nil, err
		}
		times = append(times, run.elapsed.Seconds())
	}
	return []figure{{"seconds", times, r.seconds, fmt.Sprintf("a file of %.0f MB", float64(info.Size())/1e6)}}, nil
}
