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
		if lines > 0 {
			transpose[E](v, p, to, lines, length)
		}
		return
	}
	for line := range lines {
		first := unsafe.Pointer(at[E](to.data, line*to.width))
		if v.Layout != tile.Counter && inRow(to.along) && along == 1 {
			ahead := p
			ahead[to.down] = min(p[to.down]+lookahead, b[to.down].hi-1)
			movePieces(first, v.address(&p), v.address(&ahead), length*v.Size, to.width*v.Size, to.pitch*v.Size, to.width*v.Size)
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

// transpose fills a buffer from memory that runs down it, four columns at a time.
func transpose[E element](v *view, p point, to *panels, lines, length int) {
	stride, last := v.Inner[1+to.down], p[to.along]+length-1
	quick := 0 // lines
	if hasMovers && stride == 1 && v.Size >= 4 {
		quick = lines &^ 3
	}
	var from [8]unsafe.Pointer
	advance := func() {
		for i := range 4 {
			from[i], from[4+i] = from[4+i], v.address(&p)
			p[to.along] = min(p[to.along]+1, last)
		}
	}
	advance()
	for done := 0; done < length; done += 4 {
		advance()
		// Past the end the last column is repeated, into the padding.
		first := unsafe.Pointer(at[E](to.data, done/to.width*to.pitch+done%to.width))
		if quick > 0 && v.Size == 4 {
			transpose32(first, &from, quick*v.Size, to.width*v.Size)
		} else if quick > 0 {
			transpose64(first, &from, quick*v.Size, to.width*v.Size)
		}
		for line := quick; line < lines; line++ {
			four, k := (*[4]E)(unsafe.Pointer(at[E](first, line*to.width))), line*stride
			four[0], four[1], four[2], four[3] = *at[E](from[0], k), *at[E](from[1], k), *at[E](from[2], k), *at[E](from[3], k)
		}
	}
}

// The unit of moveChunks, and how many lines ahead it prefetches.
const chunk, lookahead = 32, 2

// movePieces copies bytes in pieces of the given size, of which the last may be shorter. Ahead is where the user's memory goes on.
func movePieces(to, from, ahead unsafe.Pointer, bytes, size, toPitch, fromPitch int) {
	if bytes < size && bytes >= chunk {
		size, toPitch, fromPitch = bytes&^(chunk-1), bytes&^(chunk-1), bytes&^(chunk-1)
	}
	done := 0
	if hasMovers && size%chunk == 0 && bytes >= size {
		done = bytes / size
		moveChunks(to, from, ahead, done, size, toPitch, fromPitch)
	}
	for ; done*size < bytes; done++ {
		n := min(size, bytes-done*size)
		copy(unsafe.Slice((*byte)(unsafe.Add(to, done*toPitch)), n), unsafe.Slice((*byte)(unsafe.Add(from, done*fromPitch)), n))
	}
}

// store copies some columns of a row of b to v, from a buffer that holds b.
// If old is not nil it is a buffer of the same layout, and the elements that equal its own are left alone.
func (v *view) store(b *box, i int, columns span, from *panels, old unsafe.Pointer) {
	switch v.Size {
	case 1:
		store[uint8](v, b, i, columns, from, old)
	case 2:
		store[uint16](v, b, i, columns, from, old)
	case 4:
		store[uint32](v, b, i, columns, from, old)
	default:
		store[uint64](v, b, i, columns, from, old)
	}
}

func store[E element](v *view, b *box, i int, columns span, from *panels, old unsafe.Pointer) {
	stride, inRow := v.Inner[1+column], v.Outer[1+column] == 0
	line, offset := (i-b[row].lo)*from.width, columns.lo-b[column].lo
	panel, skipped := offset/from.width, offset%from.width
	for p := (point{row: i, column: columns.lo}); p[column] < columns.hi; panel, skipped = panel+1, 0 {
		piece := unsafe.Slice(at[E](from.data, panel*from.pitch+line+skipped), min(from.width-skipped, columns.hi-p[column]))
		to := v.address(&p)
		switch size := from.width * v.Size; {
		case old != nil:
			before := unsafe.Slice(at[E](old, panel*from.pitch+line+skipped), len(piece))
			storeChanges(v, p, piece, before)
		case inRow && stride == 1 && skipped == 0:
			ahead := point{row: min(i+lookahead, b[row].hi-1), column: p[column]}
			movePieces(to, unsafe.Pointer(&piece[0]), v.address(&ahead), (columns.hi-p[column])*v.Size, size, size, from.pitch*v.Size)
			return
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

// storeChanges stores those elements of piece that differ from old's, to the columns from p on.
func storeChanges[E element](v *view, p point, piece, old []E) {
	first, stride, inRow := v.address(&p), v.Inner[1+column], v.Outer[1+column] == 0
	for k, x := range piece {
		switch {
		case x == old[k]:
		case inRow:
			*at[E](first, k*stride) = x
		default:
			*(*E)(v.address(&point{row: p[row], column: p[column] + k})) = x
		}
	}
}
