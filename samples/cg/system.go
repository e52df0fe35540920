package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gopar/gopar/samples/sparse"
)

// A system is what the solver is given.
type system struct {
	name           string // of the matrix, for messages
	a              sparse.Matrix
	b              []float64
	preconditioner sparse.Operator   // nil for none
	dirichlet      *sparse.Dirichlet // nil without known values
}

func loadSystem(s *settings) (*system, error) {
	file, err := loadMatrix(s)
	if err != nil {
		return nil, err
	}
	sys, a := &system{name: s.matrixFile}, file.Matrix
	if sys.name == "" {
		sys.name = fmt.Sprint("-grid ", s.grid)
	}
	if a.Rows != a.Cols {
		return nil, &sparse.FileError{Name: sys.name, Line: file.SizeLine, Err: &sparse.NotSquareError{Rows: a.Rows, Cols: a.Cols}}
	}
	if sys.b, err = loadRightSide(s.rightSideFile, a.Rows); err != nil {
		return nil, err
	}
	if s.dirichletFile != "" {
		if sys.dirichlet, err = imposeKnown(s, a, sys.b); err != nil {
			return nil, err
		}
		a, sys.b = sys.dirichlet.A, sys.dirichlet.B
	}
	if s.precond == precondDiagonal {
		if sys.preconditioner, err = sparse.NewDiagonal(a); err != nil {
			return nil, sys.explain(err, file)
		}
	}
	if sys.a, err = sparse.Convert(a, s.format); err != nil {
		return nil, sys.explain(err, file)
	}
	return sys, nil
}

func loadMatrix(s *settings) (*sparse.MarketFile, error) {
	if s.matrixFile != "" {
		return sparse.ReadMarketFile(s.matrixFile)
	}
	a, err := sparse.Poisson(s.grid)
	return &sparse.MarketFile{Matrix: a}, err
}

func loadRightSide(name string, rows int) ([]float64, error) {
	if name == "" {
		return slices.Repeat([]float64{1}, rows), nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, &sparse.FileError{Name: name, Err: err}
	}
	defer file.Close() //nolint:errcheck // only read
	return sparse.ReadVector(file, name, rows)
}

func imposeKnown(s *settings, a *sparse.CSR, b []float64) (*sparse.Dirichlet, error) {
	name := s.dirichletFile
	file, err := os.Open(name)
	if err != nil {
		return nil, &sparse.FileError{Name: name, Err: err}
	}
	defer file.Close() //nolint:errcheck // only read
	known, lines, err := sparse.ReadKnown(file, name, a.Rows)
	if err != nil {
		return nil, err
	}
	treatment := sparse.Eliminate
	if s.keepSize {
		treatment = sparse.KeepSize
	}
	d, err := sparse.NewDirichlet(a, b, known, treatment)
	if wrong, ok := errors.AsType[*sparse.KnownError](err); ok {
		return nil, &sparse.FileError{Name: name, Line: lines[wrong.Index], Err: err}
	}
	return d, err
}

// explain restates an error about the solver's matrix in terms of the user's:
// its name, its numbering and, if file is not nil, its lines.
func (sys *system) explain(err error, file *sparse.MarketFile) error {
	line := 0
	if zero, ok := errors.AsType[*sparse.ZeroDiagonalError](err); ok {
		row := sys.node(zero.Row)
		err = &sparse.ZeroDiagonalError{Row: row}
		if file != nil {
			line = file.Line(row, row)
		}
	} else if odd, ok := errors.AsType[*sparse.NotSymmetricError](err); ok {
		odd.Row, odd.Col = sys.node(odd.Row), sys.node(odd.Col)
		err = fmt.Errorf("%w (-method bicgstab)", odd)
	}
	return &sparse.FileError{Name: sys.name, Line: line, Err: err}
}

// node returns the row of the user's matrix that a row of the solver's stands for.
func (sys *system) node(row int) int {
	if sys.dirichlet == nil {
		return row
	}
	return sys.dirichlet.Node(row)
}
