package sparse

// Dense is a matrix with every element stored: Val[i*Cols+j] is in row i and column j.
type Dense struct {
	Rows, Cols int
	Val        []float64
}

// Dense returns a with its zeros filled in, or an [*InflationError].
func (a *CSR) Dense() (*Dense, error) {
	if err := checkInflation(a, FormatDense, a.Cols); err != nil {
		return nil, err
	}
	b := &Dense{Rows: a.Rows, Cols: a.Cols, Val: make([]float64, a.Rows*a.Cols)}
	for i := range a.Rows {
		col, val := a.Row(i)
		for k, j := range col {
			b.Val[i*a.Cols+int(j)] = val[k]
		}
	}
	return b, nil
}

// CSR implements [Matrix]. It leaves out the zeros.
func (a *Dense) CSR() *CSR {
	b := newRowWriter(a.Rows, a.Cols, countNonzero(a.Val))
	for i := range a.Rows {
		for j, v := range a.Val[i*a.Cols:][:a.Cols] {
			if v != 0 {
				b.add(j, v)
			}
		}
		b.endRow()
	}
	return b.CSR
}

// Check implements [Matrix].
func (a *Dense) Check() error {
	if err := checkSlots(a.Rows, a.Cols, a.Cols, len(a.Val)); err != nil {
		return err
	}
	for k, v := range a.Val {
		if !finite(v) {
			return checkEntry(a.Rows, a.Cols, k/a.Cols, k%a.Cols, v)
		}
	}
	return nil
}
