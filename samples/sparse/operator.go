//go:build gopar_seq || generate

package sparse

// Func is a square operator without a stored matrix. To keep the vectors on a
// GPU, Apply must be a function with a region.
type Func struct {
	N     int
	Apply func(y, x []float64) // sets y to A·x
}

// Dims implements [Operator].
func (f Func) Dims() (rows, cols int) { return f.N, f.N }

// MulVec implements [Operator].
func (f Func) MulVec(y, x []float64) {
	mustFit(f.N, f.N, len(y), len(x))
	f.Apply(y, x)
}

// Diagonal is Jacobi's preconditioner: it divides by the diagonal of a matrix.
type Diagonal struct{ inverse []float64 }

// NewDiagonal returns the diagonal preconditioner of a, or a [*NotSquareError]
// or a [*ZeroDiagonalError].
func NewDiagonal(a Matrix) (*Diagonal, error) {
	rows := a.CSR()
	if err := checkSystem(rows, rows.Rows); err != nil {
		return nil, err
	}
	inverse := make([]float64, rows.Rows)
	for i := range inverse {
		inverse[i] = 1 / rows.At(i, i)
		if !finite(inverse[i]) {
			return nil, &ZeroDiagonalError{Row: i}
		}
	}
	return &Diagonal{inverse}, nil
}

// Dims implements [Operator].
func (d *Diagonal) Dims() (rows, cols int) { return len(d.inverse), len(d.inverse) }

// MulVec implements [Operator].
func (d *Diagonal) MulVec(y, x []float64) {
	inverse := d.inverse
	mustFit(len(inverse), len(inverse), len(y), len(x))
	//par:region
	//par:parallel
	for i := range y {
		y[i] = inverse[i] * x[i]
	}
}
