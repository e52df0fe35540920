package sparse

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// MaxSize is the most rows, columns or entries that a matrix may have.
const MaxSize = math.MaxInt32 - 1

// An Operator is a linear map: a stored [Matrix], a preconditioner, or code that
// applies a matrix without storing it.
type Operator interface {
	// Dims returns the numbers of rows and columns.
	Dims() (rows, cols int)
	// MulVec sets y to A·x. The two must not overlap, and x must stay as it
	// is. It panics unless len(y) is the number of rows and len(x) that of columns.
	MulVec(y, x []float64)
}

// A Matrix is an operator whose entries are stored.
type Matrix interface {
	Operator
	// CSR returns the same entries as compressed rows, which may share memory with the receiver.
	CSR() *CSR
	// Check returns an error that wraps [ErrInvalid] if the fields break a rule
	// of the type or hold a number that is not finite. The other methods assume
	// that they do not.
	Check() error
}

// A Format names a way to store a matrix. A pointer to one serves [flag.TextVar].
type Format int

// The formats, each named after its type.
const (
	FormatCSR Format = iota
	FormatCOO
	FormatDIA
	FormatELL
	FormatHYB
	FormatDense
)

var formatNames = []string{"csr", "coo", "dia", "ell", "hyb", "dense"}

func (f Format) String() string {
	if f < 0 || int(f) >= len(formatNames) {
		return fmt.Sprintf("Format(%d)", int(f))
	}
	return formatNames[f]
}

// MarshalText returns the format's name in lower case.
func (f Format) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads a format's name in any case.
func (f *Format) UnmarshalText(text []byte) error {
	i := slices.Index(formatNames, strings.ToLower(string(text)))
	if i < 0 {
		return invalidf("want one of %s", strings.Join(formatNames, ", "))
	}
	*f = Format(i)
	return nil
}

// Convert returns a in the given format, which may share memory with a. DIA,
// ELL and dense storage may refuse with an [*InflationError].
func Convert(a Matrix, format Format) (Matrix, error) {
	rows := a.CSR()
	switch format {
	case FormatCSR:
		return rows, nil
	case FormatCOO:
		return rows.COO(), nil
	case FormatDIA:
		return matrixOrNil(rows.DIA())
	case FormatELL:
		return matrixOrNil(rows.ELL())
	case FormatHYB:
		return rows.HYB(), nil
	case FormatDense:
		return matrixOrNil(rows.Dense())
	}
	return nil, invalidf("unknown format %s", format)
}

// matrixOrNil keeps a nil pointer from becoming an interface that is not nil.
func matrixOrNil(a Matrix, err error) (Matrix, error) {
	if err != nil {
		return nil, err
	}
	return a, nil
}

// MaxInflation limits padding. DIA, ELL and dense storage refuse, before they
// allocate, a matrix that needs more than MaxInflation slots for each of its
// entries and rows, unless [SmallMatrix] slots hold it.
const MaxInflation = 20

// SmallMatrix is the number of slots that any format may take, whatever the entries.
const SmallMatrix = 1 << 20

// checkInflation refuses to store a in perRow slots for each row.
func checkInflation(a *CSR, format Format, perRow int) error {
	slots := int64(a.Rows) * int64(perRow)
	limit := min(max(MaxInflation*(int64(len(a.Val))+int64(a.Rows)), SmallMatrix), MaxSize)
	if slots > limit {
		return &InflationError{Format: format, Entries: len(a.Val), Slots: slots, Limit: limit}
	}
	return nil
}

func checkDims(rows, cols int) error {
	if rows < 0 || cols < 0 || rows > MaxSize || cols > MaxSize {
		return invalidf("the size %d × %d is not between 0 and %d", rows, cols, MaxSize)
	}
	return nil
}

func checkEntry(rows, cols, row, col int, value float64) error {
	if row < 0 || row >= rows || col < 0 || col >= cols {
		return invalidf("entry (%d, %d) is outside the %d × %d matrix", row+1, col+1, rows, cols)
	}
	if !finite(value) {
		return invalidf("entry (%d, %d) is %g", row+1, col+1, value)
	}
	return nil
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// mustFit panics unless vectors of these lengths suit a product.
func mustFit(rows, cols, lenY, lenX int) {
	if lenY != rows || lenX != cols {
		panic("sparse: the lengths of the vectors do not match the matrix")
	}
}

// checkSlots checks the size of a format that has perRow slots for each row.
func checkSlots(rows, cols, perRow, slots int) error {
	if err := checkDims(rows, cols); err != nil {
		return err
	}
	if perRow < 0 || perRow > MaxSize || slots > MaxSize || int64(rows)*int64(perRow) != int64(slots) {
		return invalidf("there are %d values for %d rows of %d slots", slots, rows, perRow)
	}
	return nil
}
