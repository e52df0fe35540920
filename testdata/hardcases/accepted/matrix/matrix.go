// Package matrix has no directives. Loops elsewhere rely on the effects of its functions.
package matrix

// Dense is a matrix stored by rows.
type Dense[T any] struct {
	rows, cols int
	data       []T
}

// New views data as a matrix.
func New[T any](rows, cols int, data []T) *Dense[T] { return &Dense[T]{rows, cols, data} }

// Dims returns the numbers of rows and columns.
func (m *Dense[T]) Dims() (rows, cols int) { return m.rows, m.cols }

// At returns an element.
func (m *Dense[T]) At(i, j int) T { return m.data[m.offset(i, j)] }

// Set replaces an element.
func (m *Dense[T]) Set(i, j int, v T) { m.data[m.offset(i, j)] = v }

// Row returns a view of a row.
func (m *Dense[T]) Row(i int) []T { return m.data[i*m.cols : (i+1)*m.cols] }

func (m *Dense[T]) offset(i, j int) int {
	if j < 0 || j >= m.cols {
		panic("matrix: no such column")
	}
	return i*m.cols + j
}

// Reverse reverses xs in place.
func Reverse[T any](xs []T) {
	for i, j := 0, len(xs)-1; i < j; i, j = i+1, j-1 {
		xs[i], xs[j] = xs[j], xs[i]
	}
}

// Column is a value type with unexported memory.
type Column struct{ values []float64 }

// NewColumn wraps values.
func NewColumn(values []float64) Column { return Column{values} }

// At returns an element.
func (c Column) At(i int) float64 { return c.values[i] }
