package sparse

import "strings"

// The limits on the size line of a Matrix Market file. Within them, memory is
// allocated as entries arrive, so a header alone cannot claim much of it.
const (
	// MaxEntries is the most rows, columns or entries that a file may declare.
	MaxEntries = 1_000_000_000
	// MaxEmptyRows is how far the rows, or the columns, may outnumber twice the entries.
	MaxEmptyRows = 1 << 24
)

// A marketField is the kind of a file's values.
type marketField int

const (
	realField marketField = iota
	integerField
	patternField // no values: each entry is 1
)

// A marketSymmetry is the factor from an entry to its mirror image, which the file leaves out.
type marketSymmetry int

const (
	general       marketSymmetry = 0
	symmetric     marketSymmetry = 1
	skewSymmetric marketSymmetry = -1
)

// A marketHeader holds the banner and the size line.
type marketHeader struct {
	array               bool // values only, column by column
	field               marketField
	symmetry            marketSymmetry
	rows, cols, entries int
	sizeLine            int
}

const exampleBanner = "%%MatrixMarket matrix coordinate real general"

// findBanner moves past the first word of the banner, or else to the first word
// that is not in a comment. One percent sign will do: printf halves them.
func (w *wordReader) findBanner() bool {
	for !w.hasWord() {
		if w.skipPrefix("%%MatrixMarket") || w.skipPrefix("%MatrixMarket") {
			return true
		}
		if !w.skipLine() {
			break
		}
	}
	return false
}

// marketHeader reads on from where findBanner stopped.
func (w *wordReader) marketHeader() marketHeader {
	var h marketHeader
	keyword := func(what string) string { return strings.ToLower(string(w.word("the banner's " + what))) }
	refuse := func(what, word, want string) {
		w.failf("the banner's %s is %s; want %s", what, quote([]byte(word)), want)
	}
	if word := keyword("object"); word != "matrix" {
		refuse("object", word, "matrix")
	}
	switch word := keyword("format"); word {
	case "coordinate":
	case "array":
		h.array = true
	default:
		refuse("format", word, "coordinate or array")
	}
	switch word := keyword("field"); word {
	case "real", "double":
	case "integer", "unsigned-integer":
		h.field = integerField
	case "pattern":
		h.field = patternField
	case "complex":
		w.failf("the matrix is complex: only real, integer and pattern matrices are supported")
	default:
		refuse("field", word, "real, integer or pattern")
	}
	switch word := keyword("symmetry"); word {
	case "general":
	case "symmetric", "hermitian": // the same, for real numbers
		h.symmetry = symmetric
	case "skew-symmetric":
		h.symmetry = skewSymmetric
	default:
		refuse("symmetry", word, "general, symmetric or skew-symmetric")
	}
	if h.array && h.field == patternField {
		w.failf("an array cannot be a pattern: it has only values")
	}
	w.endLine("the banner")
	w.marketSize(&h)
	return h
}

func (w *wordReader) marketSize(h *marketHeader) {
	w.findWord()
	h.sizeLine = w.line
	rows, cols := w.size("the size line's number of rows"), w.size("the size line's number of columns")
	if h.symmetry != general && rows != cols {
		w.failf("the banner declares a symmetry, but the matrix is not square: it has %d rows and %d columns", rows, cols)
	}
	entries := rows * cols
	if h.array {
		if h.symmetry != general {
			entries = rows * (rows + int64(h.symmetry)) / 2
		}
		w.endLine("the rows and columns of an array's size line")
	} else {
		entries = w.size("the size line's number of entries")
		w.endLine("the rows, columns and entries of the size line")
	}
	if entries > MaxEntries {
		w.failf("a %d × %d array is past the limit of %d entries", rows, cols, MaxEntries)
	}
	if max(rows, cols) > 2*entries+MaxEmptyRows {
		w.failf("the size %d × %d is too large for %d entries: it is past the limit of %d empty rows or columns", rows, cols, entries, MaxEmptyRows)
	}
	if w.err == nil {
		h.rows, h.cols, h.entries = int(rows), int(cols), int(entries)
	}
}

func (w *wordReader) size(what string) int64 {
	switch n := w.whole(what); {
	case n < 0:
		w.failf("%s, %d, is negative", what, n)
	case n > MaxEntries:
		w.failf("%s, %d, is too large: it is past the limit of %d", what, n, MaxEntries)
	default:
		return n
	}
	return 0
}
