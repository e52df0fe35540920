package sparse

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
)

// number reads a finite number, as C or Fortran writes it. what names it in a message.
func (w *wordReader) number(what string) float64 {
	return w.parseNumber(w.word(what), what)
}

// whole reads a whole number. It may be spelled as a real, as MATLAB and NumPy
// write every column of a table.
func (w *wordReader) whole(what string) int64 {
	if n, ok := w.plainDigits(); ok {
		return n
	}
	word := w.word(what)
	const beyondAnyLimit = 1 << 62
	switch v := w.parseNumber(word, what); {
	case v != math.Trunc(v):
		w.failf("%s, %s, is not a whole number", what, quote(word))
	case math.Abs(v) >= beyondAnyLimit:
		w.failf("%s, %s, is past the limit of %d", what, quote(word), MaxEntries)
	default:
		return int64(v)
	}
	return 0
}

// index reads a position between 1 and count, and returns it counted from 0.
func (w *wordReader) index(what string, count int) int32 {
	n := w.whole(what)
	switch {
	case n == 0:
		w.failf("%s, 0, is out of range: files count from 1", what)
	case n < 0 || n > int64(count):
		w.failf("%s, %d, is out of range: it must be between 1 and %d", what, n, count)
	}
	return int32(n - 1)
}

// plainDigits is the short way through the commonest word: a few digits between spaces.
// It reads nothing unless that comes next.
func (w *wordReader) plainDigits() (n int64, ok bool) {
	const safeDigits = 18
	rest, digits := w.window[w.at:], 0
	for k, c := range rest {
		switch {
		case c-'0' <= 9 && digits < safeDigits:
			n, digits = 10*n+int64(c-'0'), digits+1
		case c != ' ':
			return 0, false
		case digits > 0:
			w.at += k + 1
			return n, true
		}
	}
	return 0, false
}

func (w *wordReader) parseNumber(word []byte, what string) float64 {
	var space [64]byte
	v, err := strconv.ParseFloat(string(fromFortran(space[:0], word)), 64)
	switch {
	case err == nil && finite(v):
		return v
	case errors.Is(err, strconv.ErrRange):
		w.failf("%s, %s, overflows a float64", what, quote(word))
	case err == nil || bytes.Contains(bytes.ToLower(word), []byte("nan")):
		w.failf("%s, %s, is not finite: NaN and Inf are not allowed", what, quote(word))
	case bytes.ContainsAny(word, ",;"):
		w.failf("%s, %s, is not a number: use a decimal point, and white space between numbers", what, quote(word))
	case isComplex(word):
		w.failf("%s, %s, is complex: only real numbers are supported", what, quote(word))
	default:
		w.failf("%s, %s, is not a number", what, quote(word))
	}
	return 0
}

// isComplex recognises 1+2i, and Python's (1+2j).
func isComplex(word []byte) bool {
	_, err := strconv.ParseComplex(strings.ReplaceAll(string(word), "j", "i"), 128)
	return err == nil
}

// fromFortran returns word, or respells its exponent in space. Fortran writes
// 1.5D+03 in double precision, and 1.5-120 where three digits leave no room for the letter.
func fromFortran(space, word []byte) []byte {
	digits := len(word)
	for digits > 0 && len(word)-digits < 4 && word[digits-1] >= '0' && word[digits-1] <= '9' {
		digits--
	}
	sign := digits
	if sign > 0 && (word[sign-1] == '+' || word[sign-1] == '-') {
		sign--
	}
	if sign == 0 {
		return word
	}
	switch before := word[sign-1]; {
	case before == 'D' || before == 'd':
		return append(append(append(space, word[:sign-1]...), 'e'), word[sign:]...)
	case before >= '0' && before <= '9' && sign < digits && len(word)-digits == 3 && bytes.IndexByte(word, '.') >= 0:
		return append(append(append(space, word[:sign]...), 'e'), word[sign:]...)
	}
	return word
}
