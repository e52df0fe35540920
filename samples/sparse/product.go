//go:build gopar_seq || generate

package sparse

// Every product adds the entries of a row from left to right, so on finite
// vectors all formats give the same numbers.

// Dims implements [Operator].
func (a *CSR) Dims() (rows, cols int) { return a.Rows, a.Cols }

// MulVec implements [Operator].
func (a *CSR) MulVec(y, x []float64) {
	mustFit(a.Rows, a.Cols, len(y), len(x))
	start, col, val := a.Start, a.Col, a.Val
	//par:region
	//par:parallel
	for i := range y {
		sum := 0.0
		for k := start[i]; k < start[i+1]; k++ {
			sum += val[k] * x[col[k]]
		}
		y[i] = sum
	}
}

// Dims implements [Operator].
func (a *COO) Dims() (rows, cols int) { return a.Rows, a.Cols }

// MulVec implements [Operator].
func (a *COO) MulVec(y, x []float64) {
	mustFit(a.Rows, a.Cols, len(y), len(x))
	//par:region
	//par:parallel
	for i := range y {
		y[i] = 0
	}
	a.addProduct(y, x)
}

// addProduct adds A·x to y. The iteration of a row's first entry does the whole row.
func (a *COO) addProduct(y, x []float64) {
	row, col, val := a.Row, a.Col, a.Val
	//par:region
	//par:parallel independent
	for first, i := range row {
		if first == 0 || row[first-1] != i {
			sum := y[i]
			for k := first; k < len(row) && row[k] == i; k++ {
				sum += val[k] * x[col[k]]
			}
			y[i] = sum
		}
	}
}

// Dims implements [Operator].
func (a *DIA) Dims() (rows, cols int) { return a.Rows, a.Cols }

// MulVec implements [Operator].
func (a *DIA) MulVec(y, x []float64) {
	mustFit(a.Rows, a.Cols, len(y), len(x))
	rows, offset, val := a.Rows, a.Offset, a.Val
	//par:region
	//par:parallel
	for i := range y {
		sum := 0.0
		for d := range offset {
			if j := i + offset[d]; j >= 0 && j < len(x) {
				sum += val[d*rows+i] * x[j]
			}
		}
		y[i] = sum
	}
}

// Dims implements [Operator].
func (a *ELL) Dims() (rows, cols int) { return a.Rows, a.Cols }

// MulVec implements [Operator].
func (a *ELL) MulVec(y, x []float64) {
	mustFit(a.Rows, a.Cols, len(y), len(x))
	rows, width, col, val := a.Rows, a.Width, a.Col, a.Val
	//par:region
	//par:parallel
	for i := range y {
		sum := 0.0
		for s := range width {
			if j := col[s*rows+i]; j != Padding {
				sum += val[s*rows+i] * x[j]
			}
		}
		y[i] = sum
	}
}

// Dims implements [Operator].
func (a *HYB) Dims() (rows, cols int) { return a.ELL.Rows, a.ELL.Cols }

// MulVec implements [Operator].
func (a *HYB) MulVec(y, x []float64) {
	a.ELL.MulVec(y, x)
	a.COO.addProduct(y, x)
}

// Dims implements [Operator].
func (a *Dense) Dims() (rows, cols int) { return a.Rows, a.Cols }

// MulVec implements [Operator].
func (a *Dense) MulVec(y, x []float64) {
	mustFit(a.Rows, a.Cols, len(y), len(x))
	cols, val := a.Cols, a.Val
	//par:region
	//par:parallel
	for i := range y {
		sum := 0.0
		for j := range cols {
			sum += val[i*cols+j] * x[j]
		}
		y[i] = sum
	}
}
