package sparse

// COO is a matrix in coordinates: entry k is Val[k], in row Row[k] and column
// Col[k]. Entries are sorted by row and then by column, without duplicates, so
// that the product splits by rows.
type COO struct {
	Rows, Cols int
	Row, Col   []int32
	Val        []float64
}

// COO returns a in coordinates. The two share their columns and values.
func (a *CSR) COO() *COO {
	return &COO{Rows: a.Rows, Cols: a.Cols, Row: a.rowIndices(), Col: a.Col, Val: a.Val}
}

// CSR implements [Matrix]. The two share their columns and values.
func (a *COO) CSR() *CSR {
	return &CSR{Rows: a.Rows, Cols: a.Cols, Start: rowStarts(a.Rows, a.Row, 0), Col: a.Col, Val: a.Val}
}

// Check implements [Matrix].
func (a *COO) Check() error {
	if err := checkTriples(a.Rows, a.Cols, a.Row, a.Col, a.Val); err != nil {
		return err
	}
	for k := 1; k < len(a.Val); k++ {
		if a.Row[k] < a.Row[k-1] || a.Row[k] == a.Row[k-1] && a.Col[k] <= a.Col[k-1] {
			return errOrder(int(a.Row[k]), int(a.Col[k]))
		}
	}
	return nil
}
