package tiling

import (
	"unsafe"

	"github.com/gopar/gopar/runtime/tile"
)

// panels is the layout of a buffer. It has a line for each value of the counter down, and is cut
// into panels of width values of the counter along, which begin pitch elements apart.
type panels struct {
	data         unsafe.Pointer
	down, along  int
	width, pitch int
	lines        int // with those that pad it to whole blocks
}

// element is what packing sees of a number.
type element interface {
	uint8 | uint16 | uint32 | uint64
}

type point [3]int

func (p *point) value(a *tile.Affine) int { return a[0] + a[1]*p[0] + a[2]*p[1] + a[3]*p[2] }

func (v *view) address(p *point) unsafe.Pointer {
	data := v.Base.Data
	if v.Layout == tile.Rows {
		data = unsafe.Pointer(unsafe.SliceData(v.row(p.value(&v.Outer))))
	}
	return unsafe.Add(data, p.value(&v.Inner)*v.Size)
}

// at returns the address of the i-th element from p.
func at[E element](p unsafe.Pointer, i int) *E {
	return (*E)(unsafe.Add(p, i*int(unsafe.Sizeof(E(0)))))
}

// load copies the part b of v to a buffer.
func (v *view) load(b *box, to *panels) {
	switch v.Size {
	case 1:
		load[uint8](v, b, to)
	case 2:
		load[uint16](v, b, to)
	case 4:
		load[uint32](v, b, to)
	default:
		load[uint64](v, b, to)
	}
}

func load[E element](v *view, b *box, to *panels) {
	lines, length := b[to.down].len(), b[to.along].len()
	pad[E](to, lines, length)
	p := point{b[row].lo, b[column].lo, b[depth].lo}
	down, along := v.Inner[1+to.down], v.Inner[1+to.along]
	inRow := func(axis int) bool { return v.Outer[1+axis] == 0 }
	if v.Layout != tile.Counter && inRow(to.down) && (!inRow(to.along) || abs(along) > max(abs(down), 1)) {
		for panel, done := 0, 0; done < length; panel, done = panel+1, done+to.width {
			transpose[E](v, p, to, unsafe.Pointer(at[E](to.data, panel*to.pitch)), lines, min(to.width, length-done))
			p[to.along] += to.width
		}
		return
	}
	for line := range lines {
		first := unsafe.Pointer(at[E](to.data, line*to.width))
		if v.Layout != tile.Counter && inRow(to.along) && along == 1 {
			scatterPieces(first, v.address(&p), length*v.Size, to.width*v.Size, to.pitch*v.Size)
		} else {
			loadLine[E](v, p, to, first, length)
		}
		p[to.down]++
	}
}

// pad clears what a kernel computes with beyond the true size. Stale bits might be subnormal numbers, which are slow.
func pad[E element](to *panels, lines, length int) {
	for panel, done := 0, 0; done < length; panel, done = panel+1, done+to.width {
		elements := unsafe.Slice(at[E](to.data, panel*to.pitch), to.lines*to.width)
		if length-done < to.width && to.along == column {
			clear(elements)
		} else {
			clear(elements[lines*to.width:])
		}
	}
}

func loadLine[E element](v *view, p point, to *panels, first unsafe.Pointer, length int) {
	stride := v.Inner[1+to.along]
	for panel, done := 0, 0; done < length; panel, done = panel+1, done+to.width {
		piece := unsafe.Slice(at[E](first, panel*to.pitch), min(to.width, length-done))
		switch {
		case v.Layout == tile.Counter:
			for i, value := 0, p.value(&v.Inner); i < len(piece); i, value = i+1, value+stride {
				piece[i] = E(value)
			}
		case v.Outer[1+to.along] == 0:
			for i, from := 0, v.address(&p); i < len(piece); i++ {
				piece[i] = *at[E](from, i*stride)
			}
		default:
			for i, q := 0, p; i < len(piece); i++ {
				piece[i] = *(*E)(v.address(&q))
				q[to.along]++
			}
		}
		p[to.along] += to.width
	}
}

// transpose fills a panel from memory that runs down it, four columns at a time.
func transpose[E element](v *view, p point, to *panels, panel unsafe.Pointer, lines, length int) {
	stride, width := v.Inner[1+to.down], to.width
	next := func() unsafe.Pointer {
		address := v.address(&p)
		p[to.along]++
		return address
	}
	done := 0
	for ; done+4 <= length; done += 4 {
		transposeFour[E](unsafe.Pointer(at[E](panel, done)), next(), next(), next(), next(), lines*width, width, stride)
	}
	for ; done < length; done++ {
		for line, from := 0, next(); line < lines; line++ {
			*at[E](panel, line*width+done) = *at[E](from, line*stride)
		}
	}
}

func transposeFour[E element](to, a, b, c, d unsafe.Pointer, end, width, stride int) {
	for i, k := 0, 0; i < end; i, k = i+width, k+stride {
		four := (*[4]E)(unsafe.Pointer(at[E](to, i)))
		four[0], four[1], four[2], four[3] = *at[E](a, k), *at[E](b, k), *at[E](c, k), *at[E](d, k)
	}
}

// line is as much as Go copies without a call.
type line = [cacheLine]byte

func move(to, from unsafe.Pointer, bytes int) {
	copy(unsafe.Slice((*byte)(to), bytes), unsafe.Slice((*byte)(from), bytes))
}

// scatterPieces copies bytes to pieces of the given size, which begin pitch apart.
func scatterPieces(to, from unsafe.Pointer, bytes, size, pitch int) {
	i, done := 0, 0
	for ; size == cacheLine && done+size <= bytes; i, done = i+pitch, done+size {
		*(*line)(unsafe.Add(to, i)) = line(*(*line)(unsafe.Add(from, done)))
	}
	for ; done < bytes; i, done = i+pitch, done+size {
		move(unsafe.Add(to, i), unsafe.Add(from, done), min(size, bytes-done))
	}
}

// store copies some columns of the row i to v. They are in the given line of a buffer, from the given column on.
func (v *view) store(i int, columns span, from *panels, line, column int) {
	switch v.Size {
	case 1:
		store[uint8](v, i, columns, from, line, column)
	case 2:
		store[uint16](v, i, columns, from, line, column)
	case 4:
		store[uint32](v, i, columns, from, line, column)
	default:
		store[uint64](v, i, columns, from, line, column)
	}
}

func store[E element](v *view, i int, columns span, from *panels, number, offset int) {
	stride, inRow := v.Inner[1+column], v.Outer[1+column] == 0
	panel, skipped := offset/from.width, offset%from.width
	for p := (point{row: i, column: columns.lo}); p[column] < columns.hi; panel, skipped = panel+1, 0 {
		piece := unsafe.Slice(at[E](from.data, panel*from.pitch+number*from.width+skipped), min(from.width-skipped, columns.hi-p[column]))
		to := v.address(&p)
		switch {
		case inRow && stride == 1 && len(piece)*v.Size == cacheLine:
			*(*line)(to) = *(*line)(unsafe.Pointer(&piece[0]))
		case inRow && stride == 1:
			copy(unsafe.Slice((*E)(to), len(piece)), piece)
		case inRow:
			for k, x := range piece {
				*at[E](to, k*stride) = x
			}
		default:
			for k, q := 0, p; k < len(piece); k++ {
				*(*E)(v.address(&q)) = piece[k]
				q[column]++
			}
		}
		p[column] += len(piece)
	}
}
