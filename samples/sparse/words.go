package sparse

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
)

// MaxWord is the most bytes that one number of a file may take. Lines and
// comments may have any length.
const MaxWord = 4096

// A wordReader cuts a text file into lines of words, in constant memory. Lines
// end in LF, CRLF or CR, and a comment runs from % or # to the end of its line.
//
// The first error sticks: from then on the file seems to have ended, and later
// errors, which only follow from that, are dropped. So a parser checks err once.
type wordReader struct {
	name   string
	source *bufio.Reader
	window []byte // the source's buffer
	at     int    // the first byte of window that is not yet read
	ended  bool   // nothing follows window
	line   int
	err    error
}

// lineEnd is what peek returns for every kind of line end, and fileEnd after the last.
const (
	lineEnd = '\n'
	fileEnd = -1
)

// blank holds the separators, among them the Ctrl-Z that ends a file from DOS.
var blank = [256]bool{' ': true, '\t': true, '\f': true, '\v': true, '\x1a': true}

// foreignFiles are what people pass by mistake, by their signatures.
var foreignFiles = []struct {
	offset           int
	signature, cause string
}{
	{0, "\xff\xfe", "the file is in UTF-16; save it as ASCII or UTF-8"},
	{0, "\xfe\xff", "the file is in UTF-16; save it as ASCII or UTF-8"},
	{257, "ustar", "the file is a tar archive; unpack it first"},
	{0, "PK\x03\x04", "the file is a zip archive; unpack it first"},
	{0, "\xfd7zXZ", "the file is compressed with xz; unpack it first"},
	{0, "\x93NUMPY", "the file is in NumPy's binary format; write it with numpy.savetxt or scipy.io.mmwrite"},
	{0, "MATLAB ", "the file is in MATLAB's binary format; write it with save -ascii or mmwrite"},
}

// newWordReader reads r, which may be compressed and may start with a byte order mark.
func newWordReader(r io.Reader, name string) *wordReader {
	const bufferSize = 16 * MaxWord
	w := &wordReader{name: name, source: bufio.NewReaderSize(r, bufferSize), line: 1}
	w.refill()
	switch start := w.window; {
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		unpacked, err := gzip.NewReader(w.source)
		if err != nil {
			w.failToRead(err)
			return w
		}
		w.source = bufio.NewReaderSize(unpacked, bufferSize)
		w.refill()
	case bytes.HasPrefix(start, []byte("BZh")):
		w.source = bufio.NewReaderSize(bzip2.NewReader(w.source), bufferSize)
		w.refill()
	}
	for _, foreign := range foreignFiles {
		if bytes.HasPrefix(w.window[min(foreign.offset, len(w.window)):], []byte(foreign.signature)) {
			w.failAt(0, invalidError(foreign.cause))
		}
	}
	if mark := "\ufeff"; bytes.HasPrefix(w.window, []byte(mark)) {
		w.at = len(mark)
	}
	return w
}

// refill moves the window to the first unread byte.
func (w *wordReader) refill() {
	_, _ = w.source.Discard(w.at) // cannot fail, as those bytes are buffered
	window, err := w.source.Peek(w.source.Size())
	w.window, w.at, w.ended = window, 0, err != nil
	if err != nil && !errors.Is(err, io.EOF) {
		w.failToRead(err)
	}
}

// peek skips blanks, and returns the next byte, lineEnd or fileEnd. A whole
// word of up to MaxWord bytes is then in the window.
func (w *wordReader) peek() int {
	for ; ; w.at++ {
		if len(w.window)-w.at <= MaxWord && !w.ended {
			w.refill()
		}
		if w.at >= len(w.window) {
			return fileEnd
		}
		if c := w.window[w.at]; c == '\r' {
			return lineEnd
		} else if !blank[c] {
			return int(c)
		}
	}
}

// hasWord reports whether the line has another word before any comment.
func (w *wordReader) hasWord() bool {
	c := w.peek()
	return c != lineEnd && c != fileEnd && c != '%' && c != '#'
}

// word returns the next word of the line, which is valid until the next call of any method.
func (w *wordReader) word(what string) []byte {
	if !w.hasWord() {
		if w.peek() == fileEnd {
			w.failf("the file is truncated: it ends before %s", what)
		}
		w.failf("the line ends before %s", what)
		return nil
	}
	rest, size := w.window[w.at:], 0
	for _, c := range rest {
		if c <= ' ' && (blank[c] || c == '\n' || c == '\r') {
			break
		}
		size++
	}
	if size > MaxWord {
		w.failf("%s, %s, is past the limit of %d characters", what, quote(rest[:size]), MaxWord)
		return nil
	}
	w.at += size
	return rest[:size]
}

// skipPrefix skips prefix if it comes next, in any case.
func (w *wordReader) skipPrefix(prefix string) bool {
	w.peek()
	rest := w.window[w.at:]
	if len(rest) < len(prefix) || !strings.EqualFold(string(rest[:len(prefix)]), prefix) {
		return false
	}
	w.at += len(prefix)
	return true
}

// skipLine moves to the start of the next line, and reports whether there is one.
func (w *wordReader) skipLine() bool {
	for c := w.peek(); c != lineEnd; c = w.peek() {
		if c == fileEnd {
			return false
		}
		w.at++
	}
	if w.window[w.at] == '\r' && w.at+1 < len(w.window) && w.window[w.at+1] == '\n' {
		w.at++
	}
	w.at++
	if w.peek() == fileEnd {
		return false
	}
	w.line++
	return true
}

// findWord moves to the next word, on this line or a later one, and reports whether there is one.
func (w *wordReader) findWord() bool {
	for !w.hasWord() {
		if !w.skipLine() {
			return false
		}
	}
	return true
}

// endLine fails if the line has more than the words that form describes.
func (w *wordReader) endLine(form string) {
	if w.hasWord() {
		w.failf("unexpected %s after %s", quote(w.word("the last word")), form)
	}
}

func (w *wordReader) failf(format string, args ...any) {
	w.failAt(w.line, invalidf(format, args...))
}

func (w *wordReader) failToRead(err error) {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("the compressed file is truncated: %w", err)
	}
	w.failAt(0, err)
}

func (w *wordReader) failAt(line int, cause error) {
	if w.err == nil {
		w.err = &FileError{Name: w.name, Line: line, Err: cause}
	}
	w.window, w.at, w.ended = nil, 0, true
}

// quote shows a word, or the start of a long one, with its invisible characters.
func quote(word []byte) string {
	const shown = 40
	if len(word) > shown {
		return fmt.Sprintf("%+q...", word[:shown])
	}
	return fmt.Sprintf("%+q", word)
}
