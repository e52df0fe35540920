package device

import (
	"bytes"
	"fmt"
	"slices"
	"time"
)

// maxStaged bounds the buffer in which rows are packed for a transfer.
const maxStaged = 64 << 20

func (e *Engine) stage(size int) []byte {
	e.staging = slices.Grow(e.staging[:0], size)[:size]
	return e.staging
}

// upload makes spans of b valid.
func (e *Engine) upload(b *block, spans ...span) error {
	e.crossing = e.crossing[:0]
	for _, s := range spans {
		e.crossing = b.valid.gaps(e.crossing, s)
	}
	if len(e.crossing) == 0 {
		return nil
	}
	start, total := time.Now(), 0
	for _, s := range e.crossing {
		for at := s.lo; at < s.hi; at += maxStaged {
			part := span{at, min(at+maxStaged, s.hi)}
			data, payload := e.gather(b, part)
			if err := e.device.Upload(b.buffer.Buffer, at, data); err != nil {
				return fmt.Errorf("copying to the device: %w", err)
			}
			total += payload
		}
		b.valid.add(s)
	}
	e.traceTransfer(b, "upload", start, total)
	return nil
}

// gather returns the host's bytes for s as the block lays them out, and how many are not padding.
func (e *Engine) gather(b *block, s span) (data []byte, payload int) {
	if data = b.contiguous(s); data != nil {
		return data, len(data)
	}
	if b.mirror != nil {
		data = b.mirror[s.lo:s.hi]
	} else {
		data = e.stage(s.size())
	}
	for at, host := range b.hostParts(s) {
		payload += copyUnobserved(data[at-s.lo:], host)
	}
	return data, payload
}

// copyUnobserved hides from the race detector a read of bytes that the kernel may never use.
//
//go:norace
//go:noinline
func copyUnobserved(dst, src []byte) int { return copy(dst, src) }

// download makes spans of b clean, and reports whether any was dirty.
func (e *Engine) download(b *block, spans ...span) bool {
	e.crossing = e.crossing[:0]
	for _, s := range spans {
		for part := range b.dirty.within(s) {
			e.crossing = append(e.crossing, part)
		}
	}
	if len(e.crossing) == 0 {
		return false
	}
	start, total := time.Now(), 0
	for _, s := range e.crossing {
		for at := s.lo; at < s.hi; at += maxStaged {
			total += e.fetch(b, span{at, min(at+maxStaged, s.hi)})
		}
		b.markClean(s)
	}
	e.traceTransfer(b, "download", start, total)
	return true
}

// fetch returns how many of the bytes that it has brought to the host are not padding.
func (e *Engine) fetch(b *block, s span) (payload int) {
	data := b.contiguous(s)
	isStaged := data == nil
	if isStaged {
		data = e.stage(s.size())
	}
	if err := e.device.Download(data, b.buffer.Buffer, s.lo); err != nil {
		e.fail(b.loop, fmt.Errorf("copying from the device: %w", err))
	}
	if !isStaged {
		return len(data)
	}
	for at, host := range b.hostParts(s) {
		fresh := data[at-s.lo:][:len(host)]
		if payload += len(host); b.mirror == nil {
			copy(host, fresh)
			continue
		}
		for part := range b.overwritten.within(span{at, at + len(host)}) {
			copy(host[part.lo-at:], fresh[part.lo-at:part.hi-at])
			copy(b.mirror[part.lo:], fresh[part.lo-at:part.hi-at])
		}
		storeChanges(host, b.mirror[at:][:len(host)], fresh)
	}
	return payload
}

// storeChanges writes to host, and to mirror, only the bytes in which fresh differs from mirror.
func storeChanges(host, mirror, fresh []byte) {
	const stride = 256
	for at := 0; at < len(host); at += stride {
		end := min(at+stride, len(host))
		h, m, f := host[at:end], mirror[at:end], fresh[at:end]
		if bytes.Equal(m, f) {
			continue
		}
		for i, value := range f {
			if value != m[i] {
				h[i] = value
			}
		}
		copy(m, f)
	}
}

func (e *Engine) traceTransfer(b *block, category string, start time.Time, payload int) {
	if e.config.Trace != nil && payload > 0 {
		e.config.Trace(b.loop, category, start, fmt.Sprintf(`"bytes":%d`, payload))
	}
}
