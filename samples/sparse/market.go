package sparse

import (
	"cmp"
	"io"
	"math"
	"slices"
)

// A MarketFile is a matrix that was read from a file, and knows the lines that
// it came from. To let go of those, keep only Matrix.
type MarketFile struct {
	Matrix   *CSR
	SizeLine int

	row, col []int32 // of the file's entries, in its order
	runs     []lineRun
}

// A lineRun starts a sequence of entries on consecutive lines. Most files have one.
type lineRun struct{ entry, line int }

// ReadMarket reads a real matrix in the Matrix Market format: coordinate or
// array; real, integer or pattern; general, symmetric or skew-symmetric.
// Symmetry is expanded, duplicates are summed and explicit zeros are kept.
//
// The text may be compressed with gzip or bzip2, and may have a byte order
// mark, any line ends and letter case, Fortran's exponents, and blank lines and
// comments anywhere. A symmetric file may use either triangle, but not give an
// entry in both. [MaxEntries], [MaxEmptyRows] and [MaxWord] are the limits.
//
// The error is a [*FileError] that calls the file name. Unless r failed, it wraps [ErrInvalid].
func ReadMarket(r io.Reader, name string) (*MarketFile, error) {
	w := newWordReader(r, name)
	if w.peek() == fileEnd {
		w.failAt(0, invalidError("the file is empty"))
	}
	if !w.findBanner() {
		w.failAt(1, invalidf("the Matrix Market banner is missing; the file must start with a line such as %q", exampleBanner))
	}
	return w.marketBody(w.marketHeader())
}

// Line returns the last line that gives the entry in row i and column j, or 0 if none does.
func (f *MarketFile) Line(i, j int) int {
	for k, row := range slices.Backward(f.row) {
		if int(row) == i && int(f.col[k]) == j {
			return f.lineOfEntry(k)
		}
	}
	return 0
}

func (f *MarketFile) lineOfEntry(k int) int {
	next, _ := slices.BinarySearchFunc(f.runs, k+1, func(r lineRun, entry int) int { return cmp.Compare(r.entry, entry) })
	return f.runs[next-1].line + k - f.runs[next-1].entry
}

// A marketReader collects the entries of a file.
type marketReader struct {
	*wordReader
	marketHeader
	MarketFile
	val []float64
}

func (w *wordReader) marketBody(h marketHeader) (*MarketFile, error) {
	m := &marketReader{wordReader: w, marketHeader: h}
	if h.array {
		m.readArray()
	} else {
		m.readCoordinates()
	}
	if w.findWord() {
		w.failf("there are more entries than the %d that line %d declares", h.entries, h.sizeLine)
	}
	if w.err == nil && h.symmetry != general {
		m.checkTriangles()
	}
	if w.err != nil {
		return nil, w.err
	}
	file := m.MarketFile
	file.SizeLine = h.sizeLine
	if h.symmetry != general {
		m.mirror()
		file.row, file.col = m.row[:h.entries], m.col[:h.entries]
	}
	var err error
	if file.Matrix, err = NewCSR(h.rows, h.cols, m.row, m.col, m.val); err != nil {
		return nil, &FileError{Name: w.name, Err: err}
	}
	return &file, nil
}

func (m *marketReader) readCoordinates() {
	for m.findEntry() {
		i, j := m.index("the row", m.rows), m.index("the column", m.cols)
		if m.field == patternField {
			m.add(i, j, 1)
			m.endLine("the row and column of a pattern's entry")
		} else {
			m.add(i, j, m.value())
			m.endLine("the row, column and value of an entry")
		}
	}
}

func (m *marketReader) readArray() {
	firstRow := func(j int) int {
		switch m.symmetry {
		case symmetric:
			return j
		case skewSymmetric:
			return j + 1
		}
		return 0
	}
	for i, j := firstRow(0), 0; m.findEntry(); {
		m.add(int32(i), int32(j), m.value())
		// Whoever lays an array out as a table may mean rows, and would get the transpose.
		if m.rows > 1 && m.cols > 1 {
			m.endLine("a value: an array has one on each line, column by column")
		}
		if i++; i == m.rows {
			j++
			i = firstRow(j)
		}
	}
}

// findEntry moves to the next of the declared entries, and reports whether there is one.
func (m *marketReader) findEntry() bool {
	if len(m.val) == m.entries {
		return false
	}
	if !m.findWord() {
		m.failf("the file is truncated: it ends after %d of the %d entries that line %d declares", len(m.val), m.entries, m.sizeLine)
		return false
	}
	return true
}

func (m *marketReader) value() float64 {
	v := m.number("the value")
	if m.field == integerField && v != math.Trunc(v) {
		m.failf("the value, %v, is not an integer as the banner declares; change that to real", v)
	}
	return v
}

func (m *marketReader) add(i, j int32, v float64) {
	if i == j && v != 0 && m.symmetry == skewSymmetric {
		m.failf("entry (%d, %d) is %v, but a skew-symmetric matrix has zeros on its diagonal", i+1, j+1, v)
	}
	k := len(m.val)
	if last := len(m.runs) - 1; last < 0 || m.line-m.runs[last].line != k-m.runs[last].entry {
		m.runs = append(m.runs, lineRun{k, m.line})
	}
	if k == cap(m.val) {
		m.grow()
	}
	m.row, m.col, m.val = append(m.row, i), append(m.col, j), append(m.val, v)
}

// grow trusts the header only so far beyond what the file has borne out. Its steps
// lead up to the declared size, with room for mirror images, so that little is copied.
func (m *marketReader) grow() {
	const factor, least = 8, 1024
	capacity := m.entries
	for capacity/factor > max(len(m.val), least) {
		capacity /= factor
	}
	if capacity == m.entries && m.symmetry != general {
		capacity *= 2
	}
	m.row = append(make([]int32, 0, capacity), m.row...)
	m.col = append(make([]int32, 0, capacity), m.col...)
	m.val = append(make([]float64, 0, capacity), m.val...)
}

// checkTriangles refuses an entry whose mirror image is given too. Some readers
// add the two and others keep one, so the writer's intent is unknown.
func (m *marketReader) checkTriangles() {
	var below, above bool
	for k, i := range m.row {
		below, above = below || i > m.col[k], above || i < m.col[k]
	}
	if !below || !above {
		return
	}
	given, err := NewCSR(m.rows, m.cols, m.row, m.col, m.val)
	if err != nil {
		m.failAt(0, err)
		return
	}
	for k, i := range m.row {
		j := m.col[k]
		mirrorRow, _ := given.Row(int(j))
		if _, found := slices.BinarySearch(mirrorRow, i); found && i != j {
			m.failAt(m.Line(int(j), int(i)), invalidf(
				"entry (%d, %d) mirrors (%d, %d) of line %d, which already implies it; keep one triangle, or declare the matrix general",
				j+1, i+1, i+1, j+1, m.lineOfEntry(k)))
			return
		}
	}
}

// mirror appends the entries that the symmetry implies.
func (m *marketReader) mirror() {
	for k, v := range m.val[:m.entries] {
		if i, j := m.row[k], m.col[k]; i != j {
			m.row, m.col, m.val = append(m.row, j), append(m.col, i), append(m.val, float64(m.symmetry)*v)
		}
	}
}
