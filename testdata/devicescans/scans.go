//go:build !gopar

package main

import "math"

type number interface {
	int8 | uint16 | int32 | int64 | float32 | float64
}

//par:region
func inclusive[T number](y, x []T, s T) T {
	//par:scan sum(s)
	for i, v := range x {
		s += v
		y[i] = s
	}
	return s
}

//par:region
func exclusiveInPlace(x []int64) (s int64) {
	//par:scan sum(s)
	for i := range x {
		x[i], s = s, s+x[i]
	}
	return s
}

//par:region
func intervals(from, to, widths []float32) {
	s := float32(0.1)
	//par:scan sum(s)
	for i, width := range widths {
		from[i] = s
		s += width
		to[i] = s
	}
}

//par:region
func backwards(y, x []uint16) (s uint16) {
	at := 0
	//par:scan sum(s)
	for i := len(x) - 1; i >= 0; i-- {
		y[at] = s
		if x[i]%3 == 0 {
			s -= x[i]
		}
		s++
		y[at+1] = s
		at += 2
	}
	return s
}

type record struct {
	Product, Least, Most int32
	And, Or, Xor         uint8
	All, Any             bool
}

//par:region
func operators(y []record, x []int32) record {
	var product, least, most int32 = 3, 0, 0
	var and, or, xor uint8 = 255, 0, 1
	all, some := true, false
	//par:scan product(product), min(least), max(most), and(and, all), or(or, some), xor(xor)
	for i, v := range x {
		product *= v | 1
		least = min(least, v)
		if v > most {
			most = v
		}
		and &^= 1 << (uint32(v) % 9000)
		or |= 1 << (uint32(v) % 7000)
		xor ^= uint8(v)
		all = all && v < 999900
		some = some || v < -999900
		y[i] = record{product, least, most, and, or, xor, all, some}
	}
	return record{product, least, most, and, or, xor, all, some}
}

// extremes has forms that differ on NaNs and on the two zeros.
//
//par:region
func extremes(y [][4]float64, x []float64) [4]float64 {
	first, last, builtin, library := 9.0, 9.0, 9.0, -9.0
	//par:scan min(first, last, builtin), max(library)
	for i, v := range x {
		if v < first {
			first = v
		}
		if v <= last {
			last = v
		}
		if v == v {
			builtin = min(builtin, v)
			library = math.Max(library, -v)
		}
		y[i] = [4]float64{first, last, builtin, library}
	}
	return [4]float64{first, last, builtin, library}
}

//par:region
func compact(out, x []float32) (n int) {
	//par:scan sum(n)
	for i := range x {
		if x[i] <= 0 {
			continue
		}
		out[n] = x[i]
		n++
	}
	return n
}

//par:region
func partition(out, x []int32) [2]int {
	front, back := 0, len(out)
	//par:scan sum(front, back)
	for _, v := range x {
		if v < 0 {
			out[front] = v
			front++
		} else {
			back--
			out[back] = v
		}
	}
	return [2]int{front, back}
}

//par:region
func expand(out, counts []int32) (n int) {
	//par:scan sum(n)
	for i := range counts {
		count := int(counts[i])
		for j := range count {
			out[n+j] = int32(i)
		}
		n += count
	}
	return n
}

func halve(v float64) float64 { return v / 2 }

//par:region
func besideReductions(y, x []float64, visits []int8) [5]float64 {
	s, squares, peak, where, last := 0.0, 0.0, math.Inf(-1), -1, 0.0
	//par:scan sum(s)
	//par:reduction sum(squares), maxloc(peak, where)
	for i := range x {
		last = halve(x[i])
		s += last
		squares += last * last
		if s > peak {
			peak, where = s, i
		}
		visits[i]++
		y[i] = s
	}
	return [5]float64{s, squares, peak, float64(where), last}
}

type account struct {
	balance int32
	rows    [][]int32
}

//par:region
func (a *account) settle(history []int32) {
	//par:scan sum(a.balance)
	for i := range a.rows {
		for _, v := range a.rows[i] {
			a.balance += v
		}
		history[i] = a.balance
	}
}

// chained leaves x on the device between its loops, while the host has each total.
//
//par:region
func chained(x []int32) (s int32) {
	for range 3 {
		//par:scan sum(s)
		for i := range x {
			s += x[i]
			x[i] = s
		}
		mean := s / int32(len(x))
		//par:parallel
		for i := range x {
			x[i] -= mean
		}
	}
	return s
}
