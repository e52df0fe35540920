package runtime

import (
	"unsafe"

	"github.com/gopar/gopar/runtime/internal/device"
)

// A Session holds the device's copies of one goroutine's data, while that goroutine is in
// functions that tell it what they read and write. Such a function begins:
//
//	var session *Session
//	if Devices {
//		session = Enter()
//		defer session.Leave()
//	}
//
// A nil *Session stands for a program that uses no device: its methods do nothing.
// Only the goroutine that entered a session may use it.
type Session device.Session

func (s *Session) inner() *device.Session { return (*device.Session)(s) }

func (m Memory) addresses() device.Range { return device.Range{Start: m.start(), End: m.end()} }
func (m Memory) bytes() device.Memory {
	return device.Memory{Base: m.base, Lo: m.lo * m.size, Hi: m.hi * m.size}
}

// viewAs returns s as a slice of another type with the same layout.
func viewAs[T any, S ~[]E, E any](s S) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

// Enter returns the calling goroutine's session, which it begins if there is none.
func Enter() *Session {
	if !Devices || engine == nil {
		return nil
	}
	return (*Session)(engine.Enter())
}

// Leave undoes Enter. Unless the function's caller announced it with Direct, it does as Flush.
func (s *Session) Leave() {
	if Devices && s != nil {
		s.inner().Leave()
	}
}

// Direct announces that the functions which the caller calls may leave their results on the device, since
// it goes on telling s what it reads and writes. That holds until its next Flush, which must come before any
// call of code that does not Enter.
func (s *Session) Direct() {
	if Devices && s != nil {
		s.inner().Direct()
	}
}

// Flush makes the host current and forgets all copies but resident ones. It comes before
// code that may touch any memory, or that lets another goroutine do so.
func (s *Session) Flush() {
	if Devices && s != nil {
		s.inner().Flush()
	}
}

// Read makes the host's m current.
func (s *Session) Read(m Memory) {
	if Devices && s != nil {
		s.inner().Host(device.Read, m.addresses())
	}
}

// Write makes the host's m current and the device's copy stale. The host may then
// read and write any part of m, until the next launch.
func (s *Session) Write(m Memory) {
	if Devices && s != nil {
		s.inner().Host(device.Write, m.addresses())
	}
}

// Holds reports whether the device has any copy that Read or Write could concern.
// A twin may skip a costly series of those calls if not.
func (s *Session) Holds() bool { return Devices && s != nil && s.inner().Holds() }

// ReadRows is Read for the elements of each row.
func ReadRows[G ~[]R, R ~[]E, E any](s *Session, rows G) {
	if Devices && s != nil {
		s.inner().HostRows(device.Read, viewAs[device.Header](rows), sizeOf[E]())
	}
}

// WriteRows is Write for the elements of each row.
func WriteRows[G ~[]R, R ~[]E, E any](s *Session, rows G) {
	if Devices && s != nil {
		s.inner().HostRows(device.Write, viewAs[device.Header](rows), sizeOf[E]())
	}
}

// Resident keeps the device's copy of m through Flush, for all goroutines, until m is collected.
// For a slice of slices it is called for each row. The directive get_actual is Read.
func (s *Session) Resident(m Memory) {
	if Devices && s != nil {
		s.inner().Resident(m.bytes())
	}
}

// Actual declares that the host has the newest m. Memory that is not resident is never
// behind the host's writes, so for that it is Write.
func (s *Session) Actual(m Memory) {
	if Devices && s != nil {
		s.inner().Host(device.Overwrite, m.addresses())
	}
}
