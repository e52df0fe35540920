package sparse

import (
	"fmt"
	"slices"
)

// Known is the value of one of the unknowns.
type Known struct {
	Node  int
	Value float64
}

// A Treatment is a way to take known values out of a system.
type Treatment int

const (
	// Eliminate removes the known rows and columns. A symmetric system stays
	// symmetric, and suits [CG].
	Eliminate Treatment = iota
	// KeepSize replaces each known column with a unit column. The system is
	// then not symmetric, and needs [BiCGSTAB].
	KeepSize
)

// Dirichlet is a system on which known values have been imposed. Solve A·x = B,
// and give x to [Dirichlet.Expand].
type Dirichlet struct {
	A *CSR
	B []float64 // b − A·u, where u holds the known values and zeros

	u       []float64
	isKnown []bool
	node    []int32 // of each row of A
}

// NewDirichlet imposes known values on the system a·x = b, and changes none of
// its arguments. A node may be listed twice with the same value. The error is a
// [*NotSquareError], a [*LengthError] or a [*KnownError].
func NewDirichlet(a *CSR, b []float64, known []Known, treatment Treatment) (*Dirichlet, error) {
	if err := checkSystem(a, len(b)); err != nil {
		return nil, err
	}
	d := &Dirichlet{u: make([]float64, a.Rows), isKnown: make([]bool, a.Rows)}
	for index, k := range known {
		if cause := d.add(k); cause != "" {
			return nil, &KnownError{Index: index, Cause: cause}
		}
	}
	rowOf := make([]int, a.Rows)
	for i := range a.Rows {
		if treatment == KeepSize || !d.isKnown[i] {
			rowOf[i] = len(d.node)
			d.node = append(d.node, int32(i))
		}
	}
	size := len(d.node)
	reduced := newRowWriter(size, size, len(a.Val)+len(known))
	d.B = make([]float64, size)
	for row, i := range d.node {
		col, val := a.Row(int(i))
		unitPending, imposed := d.isKnown[i], 0.0
		for k, j := range col {
			if unitPending && j >= i {
				reduced.add(row, 1)
				unitPending = false
			}
			if d.isKnown[j] {
				imposed += val[k] * d.u[j]
			} else {
				reduced.add(rowOf[j], val[k])
			}
		}
		if unitPending {
			reduced.add(row, 1)
		}
		reduced.endRow()
		d.B[row] = b[i] - imposed
	}
	d.A = reduced.CSR
	return d, nil
}

// add records k, or says what is wrong with it.
func (d *Dirichlet) add(k Known) (cause string) {
	switch {
	case k.Node < 0 || k.Node >= len(d.u):
		return fmt.Sprintf("node %d is not between 1 and %d", k.Node+1, len(d.u))
	case !finite(k.Value):
		return fmt.Sprintf("node %d has the value %g", k.Node+1, k.Value)
	case d.isKnown[k.Node] && d.u[k.Node] != k.Value:
		return fmt.Sprintf("node %d has two values, %g and %g", k.Node+1, d.u[k.Node], k.Value)
	}
	d.u[k.Node], d.isKnown[k.Node] = k.Value, true
	return ""
}

// Node returns the row of the original system that a row of A stands for.
func (d *Dirichlet) Node(row int) int { return int(d.node[row]) }

// Expand returns the solution of the original system, given that of A·x = B.
func (d *Dirichlet) Expand(x []float64) []float64 {
	return d.scatter(slices.Clone(d.u), x)
}

// ExpandResidual returns the residual of the original system, given B − A·x. It
// is 0 at the known nodes, whose equations the known values have replaced.
func (d *Dirichlet) ExpandResidual(r []float64) []float64 {
	return d.scatter(make([]float64, len(d.u)), r)
}

// scatter copies the elements of v that belong to free nodes into full.
func (d *Dirichlet) scatter(full, v []float64) []float64 {
	mustFit(len(d.u), len(d.node), len(full), len(v))
	for row, i := range d.node {
		if !d.isKnown[i] {
			full[i] = v[row]
		}
	}
	return full
}
