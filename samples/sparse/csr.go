package sparse

import (
	"math"
	"slices"
)

// CSR is a matrix in compressed rows, the format that suits most matrices. Row
// i has the entries k from Start[i] to before Start[i+1]: Val[k] in column
// Col[k]. The columns of a row increase strictly.
type CSR struct {
	Rows, Cols int
	Start      []int32
	Col        []int32
	Val        []float64
}

// CSR returns a itself.
func (a *CSR) CSR() *CSR { return a }

// Row returns the columns and values of row i, which share memory with a.
func (a *CSR) Row(i int) (col []int32, val []float64) {
	from, to := a.Start[i], a.Start[i+1]
	return a.Col[from:to:to], a.Val[from:to:to]
}

// At returns the element in row i and column j, which is 0 if it is not stored.
func (a *CSR) At(i, j int) float64 {
	col, val := a.Row(i)
	if k, found := slices.BinarySearch(col, int32(j)); found {
		return val[k]
	}
	return 0
}

// Transpose returns the transpose in new memory. That of another format is
// a.CSR().Transpose(), which [Convert] takes back to the format.
func (a *CSR) Transpose() *CSR {
	return groupByRow(a.Cols, a.Rows, a.Col, a.rowIndices(), a.Val)
}

// rowIndices returns the row of each entry.
func (a *CSR) rowIndices() []int32 {
	row := make([]int32, len(a.Val))
	for i := range a.Rows {
		for k := a.Start[i]; k < a.Start[i+1]; k++ {
			row[k] = int32(i)
		}
	}
	return row
}

// Check implements [Matrix].
func (a *CSR) Check() error {
	if err := checkDims(a.Rows, a.Cols); err != nil {
		return err
	}
	if len(a.Start) != a.Rows+1 || len(a.Col) != len(a.Val) {
		return invalidf("there are %d starts for %d rows, and %d columns for %d values", len(a.Start), a.Rows, len(a.Col), len(a.Val))
	}
	if a.Start[0] != 0 || int(a.Start[a.Rows]) != len(a.Val) || !slices.IsSorted(a.Start) {
		return invalidf("the starts of the rows do not rise from 0 to %d", len(a.Val))
	}
	for i := range a.Rows {
		col, val := a.Row(i)
		for k, j := range col {
			if err := checkEntry(a.Rows, a.Cols, i, int(j), val[k]); err != nil {
				return err
			}
			if k > 0 && j <= col[k-1] {
				return errOrder(i, int(j))
			}
		}
	}
	return nil
}

func errOrder(row, col int) error {
	return invalidf("entry (%d, %d) is out of order or repeated", row+1, col+1)
}

// SymmetryTolerance is the relative difference that an entry may have from its
// mirror image, so that rounding in assembly does not make a matrix unsymmetric.
const SymmetryTolerance = 1e-12

// CheckSymmetric returns a [*NotSquareError] or a [*NotSymmetricError] unless a equals its transpose.
func (a *CSR) CheckSymmetric() error {
	if err := checkSystem(a, a.Rows); err != nil {
		return err
	}
	for i := range a.Rows {
		col, val := a.Row(i)
		for k, j := range col {
			if mirror := a.At(int(j), i); math.Abs(val[k]-mirror) > SymmetryTolerance*math.Abs(val[k]) {
				return &NotSymmetricError{Row: i, Col: int(j), Value: val[k], Mirror: mirror}
			}
		}
	}
	return nil
}
