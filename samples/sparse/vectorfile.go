package sparse

import "io"

// ReadVector reads the right side of a system with the given number of rows.
// The file is a Matrix Market matrix of one column or row, or holds numbers
// separated by white space, any number to a line, with comments after % or #.
// It may be spelled and compressed as for [ReadMarket].
//
// The error is a [*FileError], which wraps a [*LengthError] if the count is wrong.
func ReadVector(r io.Reader, name string, rows int) ([]float64, error) {
	w := newWordReader(r, name)
	if w.findBanner() {
		return w.marketVector(rows)
	}
	x := make([]float64, rows)
	count, firstSurplusLine := 0, 0
	for ; w.findWord(); count++ {
		if v := w.number("the value"); count < rows {
			x[count] = v
		} else if count == rows {
			firstSurplusLine = w.line
		}
	}
	if count != rows {
		w.failAt(firstSurplusLine, &LengthError{Len: count, Rows: rows})
	}
	if w.err != nil {
		return nil, w.err
	}
	return x, nil
}

func (w *wordReader) marketVector(rows int) ([]float64, error) {
	h := w.marketHeader()
	if h.rows != 1 && h.cols != 1 {
		w.failf("the right side is a %d × %d matrix; want one column of %d numbers", h.rows, h.cols, rows)
	} else if h.rows*h.cols != rows {
		w.failAt(h.sizeLine, &LengthError{Len: h.rows * h.cols, Rows: rows})
	}
	file, err := w.marketBody(h)
	if err != nil {
		return nil, err
	}
	x, entries := make([]float64, rows), file.Matrix.COO()
	for k, v := range entries.Val {
		x[entries.Row[k]+entries.Col[k]] = v // one of the two is 0
	}
	return x, nil
}

// ReadKnown reads lines "node value" for [NewDirichlet], with nodes counted
// from 1 to the given number. It also returns the line of each, for the
// Index of a [*KnownError]. The file may be spelled and compressed as for
// [ReadVector], and the error is a [*FileError].
func ReadKnown(r io.Reader, name string, nodes int) (known []Known, lines []int, err error) {
	w := newWordReader(r, name)
	if w.peek() == fileEnd { // as a failed export leaves it, and another problem would be solved unnoticed
		w.failAt(0, invalidError("the file is empty"))
	}
	if w.findBanner() {
		w.failf(`this is a Matrix Market file; want lines "node value"`)
	}
	for w.findWord() {
		node := w.index("the node", nodes)
		known, lines = append(known, Known{Node: int(node), Value: w.number("the value")}), append(lines, w.line)
		w.endLine("the node and its value")
	}
	if w.err != nil {
		return nil, nil, w.err
	}
	return known, lines, nil
}
