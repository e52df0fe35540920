package sparse

// HYB is a matrix whose rows start in an [ELL] part. The few that are longer
// than its width go on, in later columns, in a [COO] part of the same size.
type HYB struct {
	ELL ELL
	COO COO
}

// HYB returns a with the greatest width that at least a third of the rows
// fill, so padding never more than triples the entries.
func (a *CSR) HYB() *HYB {
	rowsOfLength := make([]int, a.longestRow()+1)
	for i := range a.Rows {
		rowsOfLength[a.Start[i+1]-a.Start[i]]++
	}
	width, rest := len(rowsOfLength)-1, 0
	for filled := rowsOfLength[width]; filled < (a.Rows+2)/3; filled += rowsOfLength[width] {
		width--
		rest += filled
	}
	tail := newRowWriter(a.Rows, a.Cols, rest)
	for i := range a.Rows {
		col, val := a.Row(i)
		for k := width; k < len(col); k++ {
			tail.add(int(col[k]), val[k])
		}
		tail.endRow()
	}
	return &HYB{ELL: *a.leading(width), COO: *tail.COO()}
}

// CSR implements [Matrix].
func (a *HYB) CSR() *CSR {
	head, tail := &a.ELL, &a.COO
	entries := len(tail.Val)
	for _, j := range head.Col {
		if j != Padding {
			entries++
		}
	}
	b := newRowWriter(head.Rows, head.Cols, entries)
	next := 0
	for i := range head.Rows {
		for k := i; k < len(head.Col) && head.Col[k] != Padding; k += head.Rows {
			b.add(int(head.Col[k]), head.Val[k])
		}
		for ; next < len(tail.Val) && int(tail.Row[next]) == i; next++ {
			b.add(int(tail.Col[next]), tail.Val[next])
		}
		b.endRow()
	}
	return b.CSR
}

// Check implements [Matrix].
func (a *HYB) Check() error {
	if a.ELL.Rows != a.COO.Rows || a.ELL.Cols != a.COO.Cols {
		return invalidf("the ELL part is %d × %d, but the COO part %d × %d", a.ELL.Rows, a.ELL.Cols, a.COO.Rows, a.COO.Cols)
	}
	if err := a.ELL.Check(); err != nil {
		return err
	}
	if err := a.COO.Check(); err != nil {
		return err
	}
	return a.CSR().Check()
}
