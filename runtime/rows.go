package runtime

import (
	"cmp"
	"slices"
	"unsafe"
)

// Rows checks that the rows that a loop writes overlap no other memory that it uses.
//
// The twin lists the rows in groups. Two rows may be one and the same if they have the same
// subscripts and their groups have the same class. Groups of a negative class are single
// memories, which other guards compare with each other.
type Rows struct {
	groups []rowGroup
	listed []row
	// passed holds the last two lists that were found apart. Comparing is cheaper than
	// sorting, and two serve a loop that swaps its buffers.
	passed [2][]row
	sorted []row
}

type rowGroup struct {
	class int
	write bool

	// During the sweep: the group's row that ends last, and up to where two different rows of it overlap.
	furthest   row
	mixedUntil uintptr
}

type row struct {
	start, end, base uintptr
	subscripts       [3]int32
	group            int32
}

// Rows starts a list of rows. The memory must not be on a stack, as what a body uses never is.
func (c *Call) Rows() *Rows {
	if c.rows == nil {
		c.rows = new(Rows)
	}
	return c.rows.start()
}

func (r *Rows) start() *Rows {
	r.groups, r.listed = r.groups[:0], r.listed[:0]
	return r
}

// Reads starts a group of rows that are only read.
func (r *Rows) Reads(class int) { r.groups = append(r.groups, rowGroup{class: class}) }

// Writes starts a group of rows that are written.
func (r *Rows) Writes(class int) { r.groups = append(r.groups, rowGroup{class: class, write: true}) }

// Add lists m, which has the subscripts i, j and k, in the current group.
func (r *Rows) Add(m Memory, i, j, k int) {
	if start, end := m.start(), m.end(); start != end {
		r.listed = append(r.listed, row{start, end, uintptr(m.base), [3]int32{int32(i), int32(j), int32(k)}, int32(len(r.groups) - 1)})
	}
}

// Apart gives the verdict on the list.
func (r *Rows) Apart() bool {
	if sameRows(r.listed, r.passed[0]) || sameRows(r.listed, r.passed[1]) {
		return true
	}
	r.sorted = append(r.sorted[:0], r.listed...)
	slices.SortFunc(r.sorted, func(a, b row) int { return cmp.Compare(a.start, b.start) })
	for _, next := range r.sorted {
		if !r.admit(next) {
			return false
		}
	}
	r.listed, r.passed = r.passed[1], [2][]row{r.listed, r.passed[0]}
	return true
}

// sameRows compares the lists as two runs of bytes, which is several times faster than row by row. A row has no padding.
func sameRows(a, b []row) bool {
	bytes := func(rows []row) string {
		return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*sizeOf[row]())
	}
	return bytes(a) == bytes(b)
}

// admit compares next with the rows that start no later.
func (r *Rows) admit(next row) bool {
	own := &r.groups[next.group]
	for i := range r.groups {
		g := &r.groups[i]
		if g.furthest.end <= next.start || g.class < 0 && own.class < 0 {
			continue
		}
		same := g.class == own.class && g.furthest.base == next.base && g.furthest.subscripts == next.subscripts && g.mixedUntil <= next.start
		if !same && (g.write || own.write) {
			return false
		}
		if !same && g == own {
			g.mixedUntil = max(g.mixedUntil, min(g.furthest.end, next.end))
		}
	}
	if next.end > own.furthest.end {
		own.furthest = next
	}
	return true
}
