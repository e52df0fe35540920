//go:build !gopar

// Package sparse has a matrix and a preconditioner, of which the solver knows nothing.
package sparse

// CSR is a matrix in compressed sparse rows.
type CSR struct {
	n          int
	start, col []int
	value      []float64
}

// Laplacian returns a tridiagonal matrix with 2.01 on its diagonal.
func Laplacian(n int) *CSR {
	m := &CSR{n: n, start: []int{0}}
	for i := range n {
		for j := max(i-1, 0); j < min(i+2, n); j++ {
			m.col, m.value = append(m.col, j), append(m.value, map[bool]float64{true: 2.01, false: -1}[i == j])
		}
		m.start = append(m.start, len(m.col))
	}
	return m
}

// Size returns the number of rows.
func (m *CSR) Size() int { return m.n }

// Multiply sets y to the product with x.
//
//par:region
func (m *CSR) Multiply(y, x []float64) {
	//par:parallel
	for i := range m.n { // device
		sum := 0.0
		for k := m.start[i]; k < m.start[i+1]; k++ {
			sum += m.value[k] * x[m.col[k]]
		}
		y[i] = sum
	}
}

// Jacobi divides by a matrix's diagonal.
type Jacobi struct{ diagonal []float64 }

// NewJacobi returns the preconditioner for a Laplacian.
func NewJacobi(m *CSR) Jacobi {
	diagonal := make([]float64, m.n)
	for i := range diagonal {
		diagonal[i] = m.value[m.start[i]+min(i, 1)]
	}
	return Jacobi{diagonal}
}

// Apply sets z to r over the diagonal.
//
//par:region
func (j Jacobi) Apply(z, r []float64) error {
	//par:parallel
	for i := range z { // device
		z[i] = r[i] / j.diagonal[i]
	}
	return nil
}
