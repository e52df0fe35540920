package sparse

// Padding is the column of an unused slot of an [ELL] matrix.
const Padding = -1

// ELL is a matrix with Width slots for each row, which suits rows of similar
// length on a GPU: neighbouring rows read neighbouring memory. Slot s of row i
// is Val[s*Rows+i], in column Col[s*Rows+i]. The columns of a row increase
// strictly, and its unused slots come last and hold [Padding] and 0.
type ELL struct {
	Rows, Cols int
	Width      int
	Col        []int32
	Val        []float64
}

// ELL returns a with each row padded to the longest, or an [*InflationError].
func (a *CSR) ELL() (*ELL, error) {
	width := a.longestRow()
	if err := checkInflation(a, FormatELL, width); err != nil {
		return nil, err
	}
	return a.leading(width), nil
}

func (a *CSR) longestRow() int {
	var longest int32
	for i := range a.Rows {
		longest = max(longest, a.Start[i+1]-a.Start[i])
	}
	return int(longest)
}

// leading returns the first width entries of each row.
func (a *CSR) leading(width int) *ELL {
	b := &ELL{Rows: a.Rows, Cols: a.Cols, Width: width, Col: make([]int32, width*a.Rows), Val: make([]float64, width*a.Rows)}
	for i := range a.Rows {
		col, val := a.Row(i)
		for s := range width {
			if s < len(col) {
				b.Col[s*a.Rows+i], b.Val[s*a.Rows+i] = col[s], val[s]
			} else {
				b.Col[s*a.Rows+i] = Padding
			}
		}
	}
	return b
}

// CSR implements [Matrix].
func (a *ELL) CSR() *CSR {
	return (&HYB{ELL: *a}).CSR()
}

// Check implements [Matrix].
func (a *ELL) Check() error {
	if err := checkSlots(a.Rows, a.Cols, a.Width, len(a.Val)); err != nil {
		return err
	}
	if len(a.Col) != len(a.Val) {
		return invalidf("there are %d columns for %d values", len(a.Col), len(a.Val))
	}
	for k, j := range a.Col {
		if j == Padding && a.Val[k] == 0 {
			continue
		}
		if err := checkEntry(a.Rows, a.Cols, k%a.Rows, int(j), a.Val[k]); err != nil {
			return err
		}
		if before := k - a.Rows; before >= 0 && (a.Col[before] == Padding || a.Col[before] >= j) {
			return errOrder(k%a.Rows, int(j))
		}
	}
	return nil
}
