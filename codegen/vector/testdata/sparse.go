// Package sparse has the nests that get a scalar kernel.
package sparse

type index interface{ int | int32 | uint32 | uint64 }

// arrange turns random numbers into rows of up to 6 entries. With the damage 3, one number stays as it was.
func arrange[I index](start, column []I, columns, damage int) (rows int) {
	if len(start) == 0 || len(column) == 0 || columns == 0 {
		return 0
	}
	entries, keptStart, keptColumn := uint(0), start[len(start)/8], column[len(column)/2]
	for rows = -1; rows+1 < len(start) && entries <= uint(len(column)); rows++ {
		start[rows+1], entries = I(entries), entries+uint(start[rows+1])%7
	}
	for p, c := range column {
		column[p] = I(uint(c) % uint(columns))
	}
	if damage == 3 && columns%2 == 0 {
		start[len(start)/8] = keptStart
	} else if damage == 3 {
		column[len(column)/2] = keptColumn
	}
	return rows
}

// Product declines from a damaged row on.
func Product[I index, T float32 | float64](start, column []I, value, x, y []T, damage int) {
	rows := arrange(start, column, len(x), damage)
	for i := range rows {
		var sum T
		for p := start[i]; p < start[i+1]; p++ {
			sum += value[p] * x[column[p]]
		}
		y[i] = sum
	}
}

type matrix struct {
	start, column []int32
	value         []float64
	shift         float64
}

func (m *matrix) row(i int) ([]int32, []float64) {
	lo, hi := m.start[i], m.start[i+1]
	return m.column[lo:hi], m.value[lo:hi:hi]
}

// Subslices declines from a damaged row on.
func Subslices(m *matrix, x, y []float64, damage int) (dot float64, longest int) {
	rows := arrange(m.start, m.column, len(x), damage)
	for i := range rows {
		columns, values := m.row(i)
		sum := m.shift * y[i]
		for k, c := range columns {
			sum -= values[k] * x[c]
		}
		y[i] = sum
		dot += x[i] * y[i]
		longest = max(longest, len(values))
	}
	return dot, longest
}

// InMemory declines from a damaged row on, and when it works in place.
func InMemory(start, column []int, value, x, y []float64, damage, inPlace int) {
	rows := arrange(start, column, len(x), damage)
	if inPlace == 0 {
		y = x
	}
	for i := range rows {
		for p := start[i]; p < start[i+1]; p++ {
			y[i] += value[p] * x[column[p]]
		}
	}
}

// Padded declines from a damaged row on.
func Padded(start, column []int32, value, x, y []float32, width, damage int) {
	arrange(start, column, len(x), damage)
	for i := 1; i < len(y)/4; i++ {
		var sum float32
		for k := range width {
			sum += value[i*width+k] * x[column[k+i*width]]
		}
		y[i-1] = sum
	}
}

// Search declines from a damaged row or a zero on.
func Search(start, column []int, level []int32, found []bool, damage int) (seen int32) {
	rows := arrange(start, column, len(level), damage)
	for i := range rows {
		if level[i] < -900 {
			continue
		}
		for p := start[i]; p < start[i+1]; p++ {
			if c := column[p]; 1000/level[c] > 1 {
				found[i] = true
				break
			}
			seen++
		}
		for p := start[i+1] - 1; p >= start[i]; p -= 2 {
			seen -= level[column[p]]
		}
	}
	return seen
}
