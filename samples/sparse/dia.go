package sparse

// DIA is a matrix stored by diagonals, which suits stencils on regular grids:
// it has no index for each entry. Val[d*Rows+i] is in row i and column
// i+Offset[d]. The offsets increase strictly, and slots outside the matrix hold
// 0. An explicit zero cannot be told from padding.
type DIA struct {
	Rows, Cols int
	Offset     []int
	Val        []float64
}

// DIA returns a by diagonals, or an [*InflationError].
func (a *CSR) DIA() (*DIA, error) {
	// slot[Rows+offset] is first a mark that the diagonal is used, and then its number.
	slot := make([]int32, a.Rows+a.Cols)
	diagonals := 0
	for i := range a.Rows {
		col, _ := a.Row(i)
		for _, j := range col {
			if at := a.Rows + int(j) - i; slot[at] == 0 {
				slot[at] = 1
				diagonals++
			}
		}
	}
	if err := checkInflation(a, FormatDIA, diagonals); err != nil {
		return nil, err
	}
	b := &DIA{Rows: a.Rows, Cols: a.Cols, Offset: make([]int, 0, diagonals), Val: make([]float64, diagonals*a.Rows)}
	for at, used := range slot {
		if used != 0 {
			slot[at] = int32(len(b.Offset))
			b.Offset = append(b.Offset, at-a.Rows)
		}
	}
	for i := range a.Rows {
		col, val := a.Row(i)
		for k, j := range col {
			b.Val[int(slot[a.Rows+int(j)-i])*a.Rows+i] = val[k]
		}
	}
	return b, nil
}

// CSR implements [Matrix]. It leaves out the zeros.
func (a *DIA) CSR() *CSR {
	b := newRowWriter(a.Rows, a.Cols, countNonzero(a.Val))
	for i := range a.Rows {
		for d, offset := range a.Offset {
			if v := a.Val[d*a.Rows+i]; v != 0 {
				b.add(i+offset, v)
			}
		}
		b.endRow()
	}
	return b.CSR
}

// Check implements [Matrix].
func (a *DIA) Check() error {
	if err := checkSlots(a.Rows, a.Cols, len(a.Offset), len(a.Val)); err != nil {
		return err
	}
	for d, offset := range a.Offset {
		if offset <= -a.Rows || offset >= a.Cols || d > 0 && offset <= a.Offset[d-1] {
			return invalidf("the offset %d is outside the matrix, out of order or repeated", offset)
		}
		for i, v := range a.Val[d*a.Rows:][:a.Rows] {
			if err := checkEntry(a.Rows, a.Cols, i, i+offset, v); v != 0 && err != nil {
				return err
			}
		}
	}
	return nil
}
