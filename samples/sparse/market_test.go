package sparse_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gopar/gopar/samples/sparse"
)

const (
	bannerGeneral   = "%%MatrixMarket matrix coordinate real general\n"
	bannerSymmetric = "%%MatrixMarket matrix coordinate real symmetric\n"
	bannerArray     = "%%MatrixMarket matrix array real general\n"

	plainMarket  = bannerGeneral + "% a comment\n2 3 3\n1 1 1.5\n2 3 -250\n1 2 0\n"
	plainEntries = "2x3 (1,1)=1.5 (1,2)=0 (2,3)=-250"
	plainInBzip2 = "" +
		"\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xfd\x65\xb7\x7f\x00\x00\x08\xdd\x80\x00\x10\x42\x03\x7a\x00\x00\x02\x2e" +
		"\xaf\x94\x40\x20\x00\x48\x89\xe9\x4d\xa8\xd8\x88\x06\x9e\x50\x82\x0d\x00\x00\x68\x4b\x05\xef\x46\x6a\x19\x94\xd6" +
		"\x7a\x57\x75\x0d\x53\x00\x81\x5c\xe9\x87\x7b\x4b\x71\x10\x6a\x9b\x8c\xeb\x09\xd6\x8f\x01\x69\x24\xf2\x89\x92\x03" +
		"\x61\x09\x87\xc5\xdc\x91\x4e\x14\x24\x3f\x59\x6d\xdf\xc0"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func spellEntries(a *sparse.CSR) string {
	text, entries := fmt.Sprintf("%dx%d", a.Rows, a.Cols), a.COO()
	for k, v := range entries.Val {
		text += fmt.Sprintf(" (%d,%d)=%v", entries.Row[k]+1, entries.Col[k]+1, v)
	}
	return text
}

var goodMarkets = []struct{ name, text, want string }{
	{"plain", plainMarket, plainEntries},
	{"CRLF", strings.ReplaceAll(plainMarket, "\n", "\r\n"), plainEntries},
	{"CR", strings.ReplaceAll(plainMarket, "\n", "\r"), plainEntries},
	{"tabs", strings.ReplaceAll(plainMarket, " ", "\t \t"), plainEntries},
	{"blank lines and indents", "\n " + strings.ReplaceAll(plainMarket, "\n", " \n\n\t"), plainEntries},
	{"upper case", strings.ToUpper(plainMarket), plainEntries},
	{"byte order mark", "\ufeff" + plainMarket, plainEntries},
	{"no final newline", strings.TrimSpace(plainMarket), plainEntries},
	{"Ctrl-Z", plainMarket + "\x1a", plainEntries},
	{"one percent sign", plainMarket[1:], plainEntries},
	{"comments anywhere", "% caf\xe9\n" + strings.ReplaceAll(plainMarket, "\n", " % note\n# more\n"), plainEntries},
	{"gzip", gzipped("\ufeff" + plainMarket), plainEntries},
	{"gzip in two members", gzipped(plainMarket[:50]) + gzipped(plainMarket[50:]), plainEntries},
	{"bzip2", plainInBzip2, plainEntries},
	{"Fortran", bannerGeneral + "1 4 4\n1 1 1.5D+00\n1 2 -.25d3\n1 3 0.5-120\n1 4 +1.D-2\n", "1x4 (1,1)=1.5 (1,2)=-250 (1,3)=5e-121 (1,4)=0.01"},
	{"indices as reals", bannerGeneral + "2.0 2e0 1\n2.0000000e+00 +01 1e-999\n", "2x2 (2,1)=0"},
	{"duplicates", bannerGeneral + "1 1 3\n1 1 1\n1 1 2\n1 1 4\n", "1x1 (1,1)=7"},
	{"no rows", bannerGeneral + "0 0 0", "0x0"},
	{"lower triangle", bannerSymmetric + "2 2 2\n1 1 4\n2 1 3\n", "2x2 (1,1)=4 (1,2)=3 (2,1)=3"},
	{"upper triangle", bannerSymmetric + "2 2 2\n1 1 4\n1 2 3\n", "2x2 (1,1)=4 (1,2)=3 (2,1)=3"},
	{"either triangle", bannerSymmetric + "3 3 2\n2 1 4\n2 3 5\n", "3x3 (1,2)=4 (2,1)=4 (2,3)=5 (3,2)=5"},
	{"skew", "%%MatrixMarket matrix coordinate integer skew-symmetric\n2 2 2\n2 1 3\n1 1 0\n", "2x2 (1,1)=0 (1,2)=-3 (2,1)=3"},
	{"pattern", "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n", "2x2 (1,2)=1 (2,1)=1"},
	{"array", bannerArray + "2 2\n1\n2\n0\n4\n", "2x2 (1,1)=1 (1,2)=0 (2,1)=2 (2,2)=4"},
	{"array in one line", bannerArray + "2 1\n1 2\n", "2x1 (1,1)=1 (2,1)=2"},
	{"symmetric array", "%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n3\n", "2x2 (1,1)=1 (1,2)=2 (2,1)=2 (2,2)=3"},
	{"skew array", "%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2\n3\n", "3x3 (1,2)=-1 (1,3)=-2 (2,1)=1 (2,3)=-3 (3,1)=2 (3,2)=3"},
}

var badMarkets = []struct {
	text  string
	line  int
	cause string
}{
	{"", 0, "empty"},
	{"2 2 1\n1 1 1\n", 1, "banner is missing"},
	{"%%MatrixMarket matrix coordinate complex general\n", 1, "complex"},
	{"%%MatrixMarket matrix coordinate real\n1 1 0\n", 1, "before the banner's symmetry"},
	{"%%MatrixMarket matrix sparse real general\n", 1, "want coordinate or array"},
	{"%%MatrixMarket matrix array pattern general\n", 1, "cannot be a pattern"},
	{bannerGeneral + "% only this\n", 2, "truncated"},
	{bannerGeneral + "2 2\n1 1 1\n", 2, "number of entries"},
	{bannerArray + "2 2 4\n", 2, `unexpected "4"`},
	{bannerGeneral + "2 -2 1\n", 2, "negative"},
	{bannerGeneral + "1000000001 1 1\n", 2, "limit of 1000000000"},
	{bannerGeneral + "1 1 99999999999999999999999\n", 2, "limit of 1000000000"},
	{bannerGeneral + "900000000 900000000 1\n1 1 1\n", 2, "limit of 16777216 empty rows"},
	{bannerArray + "100000 100000\n", 2, "limit of 1000000000"},
	{bannerGeneral + "900000000 900000000 1000000000\n1 1 1\n", 3, "after 1 of the 1000000000 entries"},
	{bannerSymmetric + "2 3 0\n", 2, "not square"},
	{bannerGeneral + "2 2 1\n1 1 1\n\n2 2 1\n", 5, "more entries than the 1 that line 2"},
	{bannerGeneral + "2 2 2\n1 1 1\n2 2", 4, "truncated"},
	{bannerGeneral + "2 2 2\n1 1\n2 2 1\n", 3, "line ends before the value"},
	{bannerGeneral + "2 2 1\n1 1 1 0\n", 3, `unexpected "0"`},
	{bannerGeneral + "2 2 1\r\n\r\n3 1 1\r\n", 4, "the row, 3, is out of range"},
	{bannerGeneral + "2 2 1\r\r1 0 1\r", 4, "count from 1"},
	{bannerGeneral + "2 2 1\n4294967297 1 1\n", 3, "out of range"},
	{bannerGeneral + "2 2 1\n1.5 1 1\n", 3, "not a whole number"},
	{bannerGeneral + "2 2 1\n1 1 NaN\n", 3, "not finite"},
	{bannerGeneral + "2 2 1\n1 1 -nan(ind)\n", 3, "not finite"},
	{bannerGeneral + "2 2 1\n1 1 -Inf\n", 3, "not finite"},
	{bannerGeneral + "2 2 1\n1 1 1D999\n", 3, "overflows"},
	{bannerGeneral + "2 2 2\n1 1 1e308\n1 1 1e308\n", 0, "(1, 1) overflows"},
	{bannerGeneral + "2 2 1\n1 1 1,5\n", 3, "decimal point"},
	{bannerGeneral + "2 2 1\n1 1 (1+2j)\n", 3, "complex"},
	{bannerGeneral + "2 2 1\n1 1 1.5-2\n", 3, "not a number"},
	{bannerGeneral + "2 2 1\n1 1 \u22121\n", 3, `"\u22121", is not a number`},
	{bannerGeneral + "2 2 1\n1 1 " + strings.Repeat("1", 2*sparse.MaxWord), 3, "limit of 4096 characters"},
	{bannerArray + "2 2\n1 2\n3 4\n", 3, "column by column"},
	{bannerSymmetric + "2 2 3\n2 1 1\n1 1 1\n% gap\n1 2 1\n", 6, "(1, 2) mirrors (2, 1) of line 3"},
	{"%%MatrixMarket matrix coordinate integer general\n1 1 1\n1 1 0.5\n", 3, "not an integer"},
	{"%%MatrixMarket matrix coordinate pattern general\n1 1 1\n1 1 2\n", 3, `unexpected "2"`},
	{"%%MatrixMarket matrix coordinate real skew-symmetric\n1 1 1\n1 1 2\n", 3, "zeros on its diagonal"},
	{"\xff\xfe%\x00%\x00", 0, "UTF-16"},
	{gzipped(strings.Repeat("\x00", 257) + "ustar"), 0, "tar archive"},
	{gzipped(plainMarket)[:5], 0, "compressed file is truncated"},
	{gzipped(plainMarket)[:60], 0, "compressed file is truncated"},
	{gzipped(plainMarket)[:len(gzipped(plainMarket))-8] + "12345678", 0, "checksum"},
}

func TestReadMarket(t *testing.T) {
	for _, test := range goodMarkets {
		file, err := sparse.ReadMarket(iotest.HalfReader(strings.NewReader(test.text)), "a.mtx")
		if err != nil {
			t.Errorf("%s: %v", test.name, err)
		} else if got := spellEntries(file.Matrix); got != test.want {
			t.Errorf("%s: read %s, want %s", test.name, got, test.want)
		}
	}
}

func wantFileError(t *testing.T, text string, err error, line int, cause string) {
	t.Helper()
	where := "file: "
	if line > 0 {
		where = fmt.Sprintf("file:%d: ", line)
	}
	if _, ok := errors.AsType[*sparse.FileError](err); !ok || !strings.HasPrefix(err.Error(), where) || !strings.Contains(err.Error(), cause) {
		t.Errorf("%.100q: error %v; want %s...%s", text, err, where, cause)
	}
}

func TestReadMarketRefuses(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, test := range badMarkets {
		_, err := sparse.ReadMarket(strings.NewReader(test.text), "file")
		wantFileError(t, test.text, err, test.line, test.cause)
	}
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 16<<20 {
		t.Errorf("refusing small files allocated %d bytes", allocated)
	}
}

func TestReadMarketPassesOnFailure(t *testing.T) {
	_, err := sparse.ReadMarket(io.MultiReader(strings.NewReader(plainMarket), iotest.ErrReader(io.ErrClosedPipe)), "file")
	if !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("error %v, want the reader's", err)
	}
}

// A long comment moves words and CRLFs over the end of the reader's buffer, one byte at a time.
func TestReadMarketAcrossBuffers(t *testing.T) {
	for _, edge := range []int{15 * sparse.MaxWord, 16 * sparse.MaxWord} {
		for length := edge - 90; length < edge-40; length++ {
			text := bannerGeneral + "%" + strings.Repeat("x", length) + "\r\n2 2 2\r\n1 1 1.25\r\n\r\n2 2 -7\r\n" + strings.Repeat(" ", edge)
			file, err := sparse.ReadMarket(strings.NewReader(text), "file")
			if err != nil {
				t.Fatalf("comment of %d: %v", length, err)
			}
			got := fmt.Sprint(spellEntries(file.Matrix), " lines ", file.SizeLine, file.Line(0, 0), file.Line(1, 1), file.Line(0, 1))
			if want := "2x2 (1,1)=1.25 (2,2)=-7 lines 3 4 6 0"; got != want {
				t.Fatalf("comment of %d: read %s, want %s", length, got, want)
			}
		}
	}
}

func wantRoundTrip(t *testing.T, a sparse.Matrix) {
	t.Helper()
	var text bytes.Buffer
	if err := sparse.WriteMarket(&text, a); err != nil {
		t.Fatal(err)
	}
	file, err := sparse.ReadMarket(&text, "written")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := spellEntries(file.Matrix), spellEntries(a.CSR()); got != want {
		t.Errorf("read back %.200s, want %.200s", got, want)
	}
}

func TestWriteMarket(t *testing.T) {
	large, err := sparse.Poisson(50) // which makes the reader grow
	if err != nil {
		t.Fatal(err)
	}
	wantRoundTrip(t, large)

	random := rand.New(rand.NewPCG(1, 2))
	dense := &sparse.Dense{Rows: 9, Cols: 7, Val: []float64{math.MaxFloat64, math.SmallestNonzeroFloat64}}
	for len(dense.Val) < dense.Rows*dense.Cols {
		dense.Val = append(dense.Val, math.Ldexp(random.NormFloat64(), random.IntN(2000)-1000))
	}
	wantRoundTrip(t, dense)
	wantRoundTrip(t, dense.CSR())

	var text bytes.Buffer
	if err := sparse.WriteVector(&text, dense.Val); err != nil {
		t.Fatal(err)
	}
	if got, err := sparse.ReadVector(&text, "written", len(dense.Val)); err != nil || !slices.Equal(got, dense.Val) {
		t.Errorf("read back %v, %v; want %v", got, err, dense.Val)
	}
	dense.Val[0] = math.NaN()
	if err := sparse.WriteMarket(&text, dense); !errors.Is(err, sparse.ErrInvalid) || text.Len() > 0 {
		t.Errorf("a NaN gave %v and %d bytes; want an error and none", err, text.Len())
	}
}

// FuzzReaders checks that any text gives a located error, or a valid matrix that can be written and read again.
func FuzzReaders(f *testing.F) {
	for _, test := range goodMarkets {
		f.Add(test.text)
	}
	for _, test := range badMarkets {
		f.Add(test.text)
	}
	f.Add("# b\n1 2.5\n3D0\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, marketErr := sparse.ReadMarket(strings.NewReader(text), "file")
		x, vectorErr := sparse.ReadVector(strings.NewReader(text), "file", 3)
		_, _, knownErr := sparse.ReadKnown(strings.NewReader(text), "file", 3)
		for _, err := range []error{marketErr, vectorErr, knownErr} {
			if _, located := errors.AsType[*sparse.FileError](err); err != nil && !located {
				t.Errorf("error without a file: %v", err)
			}
		}
		if vectorErr == nil && len(x) != 3 {
			t.Errorf("read %d numbers, want 3", len(x))
		}
		if marketErr == nil && max(file.Matrix.Rows, file.Matrix.Cols) < 1000 {
			wantRoundTrip(t, file.Matrix)
		}
	})
}
