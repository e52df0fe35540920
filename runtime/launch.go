package runtime

// A Kernel is a loop's code for the devices. Its fields are constants.
type Kernel struct {
	// CUDA and OpenCL are the whole text of the program in each dialect. Kernels may share a program.
	CUDA, OpenCL string
	// Name is the entry point.
	Name string
	// Float32 and Float64 say that the kernel computes with those types, which not every device does exactly.
	Float32, Float64 bool
}

// A Launch is an attempt to run a loop on the device. After the guards, a twin says:
//
//	if launch := session.Launch(call, Kernel{..}); launch != nil {
//		Pass(launch, n)                     // the kernel's arguments, in order
//		launch.Slice(Elements(x))
//		launch.Reads(Elements(x).Between(0, n-1))  // its footprint, in any order
//		sums := Results[float32](launch, blocks)
//		if launch.Run(Dim{X: blocks}, Dim{X: 256}) {
//			.. // use sums; the loop is done
//		}
//	}
//	.. // otherwise the CPU's code
//	call.End()
//
// If Launch returns nil or Run false, the host is ready for the loop: the twin needs no Read,
// Write or Flush for the footprint. A Launch, its Grids and its slices last until the session's next Launch.
// Every argument of a kernel is 8 bytes.
type Launch struct{}

// Launch begins to describe c's loop. Twins call it whether or not c is nil or has passed its guards.
func (s *Session) Launch(c *Call, k Kernel) *Launch { return nil }

// Require leaves the loop to the CPU unless a check has passed. The footprint must hold either way.
func (l *Launch) Require(passed bool) {}

// Pass adds the bytes of v, which has no pointers, as one argument for each 8 of them, padded with zeros.
// So a float32 arrives as its bits, and an int32 is not sign-extended.
func Pass[T any](l *Launch, v T) {}

// Slice adds two arguments: a buffer, and the offset in bytes within it of the element with subscript 0,
// which is negative if m was narrowed enough. The kernel may address only m, and use only its footprint.
// Memory that overlaps on the host overlaps in the same way on the device.
func (l *Launch) Slice(m Memory) {}

// Reads adds m, a part of some Slice, to the footprint.
func (l *Launch) Reads(m Memory) {}

// Writes adds m, any part of which the kernel may read or write, to the footprint.
func (l *Launch) Writes(m Memory) {}

// Overwrites adds m to the footprint, and spares its upload: the kernel cannot fail, and writes all of m.
// What it also reads must be given to Reads.
func (l *Launch) Overwrites(m Memory) {}

// A Grid is a slice of slices among a launch's arguments.
type Grid struct{}

// PassRows adds two arguments: a buffer with the elements of all rows, and a table of int64 pairs.
// Pair i has the offset in bytes of rows[i][0] within the buffer, and len(rows[i]).
func PassRows[G ~[]R, R ~[]E, E any](l *Launch, rows G) Grid { return Grid{} }

// PassPlanes is PassRows for three levels. Pair i has the index of the pair
// for planes[i][0], which those of the plane's other rows follow, and len(planes[i]).
func PassPlanes[P ~[]G, G ~[]R, R ~[]E, E any](l *Launch, planes P) Grid { return Grid{} }

// Reads adds to the footprint the rows, or the planes, from lo to hi, both included, as far as they exist.
func (g Grid) Reads(lo, hi int) {}

// Writes is like Reads, for rows any part of which the kernel may read or write.
func (g Grid) Writes(lo, hi int) {}

// Shortest returns the least length of the rows from lo to hi, both included: -1 if
// one does not exist, and math.MaxInt if lo > hi. For planes it returns the least number
// of rows, and then the least length of those. It takes constant time when it is asked again.
func (g Grid) Shortest(lo, hi int) (length, inner int) { return -1, -1 }

// Scratch adds one argument: a buffer of so many bytes, with any content.
func (l *Launch) Scratch(bytes int) {}

// Results adds one argument: a buffer of n elements without pointers, with any content.
// Run waits for the kernel, and copies the buffer to the slice that Results returns.
func Results[T any](l *Launch, n int) []T { return nil }

// Exchange is like Results, but the buffer starts with what the slice holds when Run is called: zeros, unless the twin sets it.
func Exchange[T any](l *Launch, n int) []T { return nil }

// Dim is a count along three axes. One that is 0 counts as 1.
type Dim struct{ X, Y, Z int }

// Then adds another entry point of the same program, which Run starts after the kernel with the same arguments.
func (l *Launch) Then(name string, blocks, threads Dim) {}

// Run starts the kernel, unless the loop is better left to the CPU, and reports whether it did.
// It waits only if there are Results. A fault of the device ends the program with a message.
func (l *Launch) Run(blocks, threads Dim) bool { return false }
