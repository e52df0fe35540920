package vec

// Shared is another package's global.
var Shared = []int{1, 2, 3}

// FirstShared reads it.
func FirstShared() int { return Shared[0] }

// Matrix is stored row by row.
type Matrix struct {
	Cols int
	Data []int
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) *Matrix { return &Matrix{cols, make([]int, rows*cols)} }

// At returns an element.
func (m *Matrix) At(i, j int) int { return m.Data[i*m.Cols+j] }

// Set changes an element.
func (m *Matrix) Set(i, j, v int) { m.Data[i*m.Cols+j] = v }

// Hidden has memory that its users cannot name.
type Hidden struct{ x []int }

// Hide wraps x.
func Hide(x []int) Hidden { return Hidden{x} }

// At returns an element.
func (h Hidden) At(i int) int { return h.x[i] }
