package sparse

import (
	"errors"
	"fmt"
)

// ErrInvalid is wrapped by the errors that report a malformed matrix or a
// wrong argument.
var ErrInvalid = errors.New("invalid input")

// invalidError reads as its cause alone, so that a caller can put a file's name before it.
type invalidError string

func (e invalidError) Error() string { return string(e) }
func (invalidError) Unwrap() error   { return ErrInvalid }

func invalidf(format string, args ...any) error {
	return invalidError(fmt.Sprintf(format, args...))
}

// A NotSquareError reports a matrix that must be square and is not.
type NotSquareError struct{ Rows, Cols int }

func (e *NotSquareError) Error() string {
	return fmt.Sprintf("the matrix is not square: it has %d rows and %d columns", e.Rows, e.Cols)
}

// A LengthError reports a right side that does not have one number for each row.
type LengthError struct{ Len, Rows int }

func (e *LengthError) Error() string {
	return fmt.Sprintf("the right side has %d numbers, but the matrix has %d rows", e.Len, e.Rows)
}

// A NotSymmetricError is CG's refusal of a matrix. It holds the first entry
// that differs from its mirror image.
type NotSymmetricError struct {
	Row, Col      int
	Value, Mirror float64
}

func (e *NotSymmetricError) Error() string {
	return fmt.Sprintf("the matrix is not symmetric: entry (%d, %d) is %g, but (%d, %d) is %g; use BiCGSTAB instead of CG",
		e.Row+1, e.Col+1, e.Value, e.Col+1, e.Row+1, e.Mirror)
}

// A ZeroDiagonalError reports a row whose diagonal entry is missing, zero, or
// too small to have a reciprocal.
type ZeroDiagonalError struct{ Row int }

func (e *ZeroDiagonalError) Error() string {
	return fmt.Sprintf("row %d has a zero on the diagonal, which the diagonal preconditioner cannot divide by", e.Row+1)
}

// An InflationError reports a matrix that a padded format would store in more
// slots than [MaxInflation] allows.
type InflationError struct {
	Format       Format
	Entries      int
	Slots, Limit int64
}

func (e *InflationError) Error() string {
	return fmt.Sprintf("the %s format would inflate %d entries to %d, past the limit of %d (%d times the entries and rows); use csr, coo or hyb",
		e.Format, e.Entries, e.Slots, e.Limit, MaxInflation)
}

// A KnownError reports a wrong element of the list given to [NewDirichlet].
type KnownError struct {
	Index int // in that list
	Cause string
}

func (e *KnownError) Error() string { return e.Cause }
