package sparse

// NewCSR returns the matrix that has val[k] in row row[k] and column col[k].
// The entries may come in any order. Duplicates are summed in the order given,
// and explicit zeros are kept. The arguments are neither changed nor retained.
// Time and memory are linear in the entries, rows and columns.
//
// An index out of range, or a value or sum that is not finite, gives an error
// that wraps [ErrInvalid].
func NewCSR(rows, cols int, row, col []int32, val []float64) (*CSR, error) {
	if err := checkTriples(rows, cols, row, col, val); err != nil {
		return nil, err
	}
	a := groupByRow(rows, cols, row, col, val)
	if !a.sortShortRows() {
		a = a.Transpose().Transpose()
	}
	if err := a.sumDuplicates(); err != nil {
		return nil, err
	}
	return a, nil
}

// NewCOO is like [NewCSR], but returns coordinates.
func NewCOO(rows, cols int, row, col []int32, val []float64) (*COO, error) {
	a, err := NewCSR(rows, cols, row, col, val)
	if err != nil {
		return nil, err
	}
	return a.COO(), nil
}

func checkTriples(rows, cols int, row, col []int32, val []float64) error {
	if err := checkDims(rows, cols); err != nil {
		return err
	}
	if len(row) != len(val) || len(col) != len(val) {
		return invalidf("there are %d rows and %d columns for %d values", len(row), len(col), len(val))
	}
	if len(val) > MaxSize {
		return invalidf("%d entries are past the limit of %d", len(val), MaxSize)
	}
	for k, v := range val {
		if err := checkEntry(rows, cols, int(row[k]), int(col[k]), v); err != nil {
			return err
		}
	}
	return nil
}

// groupByRow is a stable counting sort. It leaves the columns of a row in the order given.
func groupByRow(rows, cols int, row, col []int32, val []float64) *CSR {
	// Shifted by one, the starts serve as cursors, and end up in place.
	start := rowStarts(rows+1, row, 1)
	a := &CSR{Rows: rows, Cols: cols, Start: start[:rows+1], Col: make([]int32, len(val)), Val: make([]float64, len(val))}
	for k, i := range row {
		at := start[i+1]
		a.Col[at], a.Val[at] = col[k], val[k]
		start[i+1]++
	}
	return a
}

// rowStarts returns, for each i up to rows, how many elements of row are below i-shift.
func rowStarts(rows int, row []int32, shift int) []int32 {
	start := make([]int32, rows+1)
	for _, i := range row {
		start[int(i)+shift+1]++
	}
	for i := range rows {
		start[i+1] += start[i]
	}
	return start
}

// sortShortRows sorts each row by insertion, which is stable and needs no
// memory. It gives up once that has cost more than linear time.
func (a *CSR) sortShortRows() (sorted bool) {
	const movesPerEntry = 16
	budget := movesPerEntry * int64(len(a.Val))
	for i := range a.Rows {
		col, val := a.Row(i)
		for k := 1; k < len(col); k++ {
			j, v, at := col[k], val[k], k
			for ; at > 0 && col[at-1] > j; at-- {
				col[at], val[at] = col[at-1], val[at-1]
			}
			col[at], val[at] = j, v
			if budget -= int64(k - at); budget < 0 {
				return false
			}
		}
	}
	return true
}

// sumDuplicates merges the neighbours of a row that have the same column.
func (a *CSR) sumDuplicates() error {
	var k, kept int32
	for i := range a.Rows {
		for ; k < a.Start[i+1]; k++ {
			if kept == a.Start[i] || a.Col[kept-1] != a.Col[k] {
				a.Col[kept], a.Val[kept] = a.Col[k], a.Val[k]
				kept++
			} else if a.Val[kept-1] += a.Val[k]; !finite(a.Val[kept-1]) {
				return invalidf("the sum of the entries (%d, %d) overflows", i+1, a.Col[k]+1)
			}
		}
		a.Start[i+1] = kept
	}
	a.Col, a.Val = a.Col[:kept], a.Val[:kept]
	return nil
}

// A rowWriter builds a matrix from entries that come in order.
type rowWriter struct{ *CSR }

func newRowWriter(rows, cols, capacity int) rowWriter {
	return rowWriter{&CSR{
		Rows: rows, Cols: cols,
		Start: make([]int32, 1, rows+1), Col: make([]int32, 0, capacity), Val: make([]float64, 0, capacity),
	}}
}

func (w rowWriter) add(col int, value float64) {
	w.Col, w.Val = append(w.Col, int32(col)), append(w.Val, value)
}

func (w rowWriter) endRow() { w.Start = append(w.Start, int32(len(w.Val))) }

func countNonzero(val []float64) int {
	count := 0
	for _, v := range val {
		if v != 0 {
			count++
		}
	}
	return count
}
