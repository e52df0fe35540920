package sparse_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gopar/gopar/samples/sparse"
)

func TestReadVector(t *testing.T) {
	want := []float64{1.5, 0, -250}
	for name, text := range map[string]string{
		"MATLAB column": "   1.5000000e+00\r\n   0.0000000e+00\r\n  -2.5000000e+02\r\n",
		"MATLAB row":    "   1.5000000e+000\t   0.0000000e+000\t  -2.5000000e+002\t\n",
		"NumPy":         "# the load\n1.500000000000000000e+00\n0.000000000000000000e+00\n-2.500000000000000000e+02\n# end\n",
		"typed":         "\ufeff% b\n1.5 0 % two\n\n-.25D3",
		"gzip":          gzipped("1.5 0 -250"),
		"array":         bannerArray + "3 1\n1.5\n0\n-250\n",
		"array row":     bannerArray + "1 3\n1.5\n0\n-250\n",
		"coordinates":   bannerGeneral + "3 1 2\n3 1 -250\n1 1 1.5\n",
	} {
		if got, err := sparse.ReadVector(strings.NewReader(text), "file", 3); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: read %v, %v; want %v", name, got, err, want)
		}
	}
}

func TestReadVectorInOneLongLine(t *testing.T) {
	const n = 50_000
	got, err := sparse.ReadVector(strings.NewReader(strings.Repeat("   1.2500000e+00", n)), "file", n)
	if err != nil || !slices.Equal(got, slices.Repeat([]float64{1.25}, n)) {
		t.Errorf("read %d numbers, %v; want %d times 1.25", len(got), err, n)
	}
}

func TestReadVectorRefuses(t *testing.T) {
	for _, test := range []struct {
		text  string
		line  int
		cause string
	}{
		{"", 0, "has 0 numbers, but the matrix has 3 rows"},
		{"1\n2\n", 0, "has 2 numbers, but the matrix has 3 rows"},
		{"1\n2\n3\n4\n5\n", 4, "has 5 numbers, but the matrix has 3 rows"},
		{"1\nnan\n3\n", 2, "not finite"},
		{"1,5\n2,5\n3,5\n", 1, "decimal point"},
		{"b\n1\n2\n3\n", 1, `"b", is not a number`},
		{"\x93NUMPY\x01", 0, "numpy.savetxt"},
		{bannerArray + "2 1\n1\n2\n", 2, "has 2 numbers, but the matrix has 3 rows"},
		{bannerArray + "3 2\n", 2, "3 × 2 matrix"},
		{bannerArray + "3 1\n1\n2\n", 4, "truncated"},
	} {
		_, err := sparse.ReadVector(strings.NewReader(test.text), "file", 3)
		wantFileError(t, test.text, err, test.line, test.cause)
	}
}

func TestReadKnown(t *testing.T) {
	known, lines, err := sparse.ReadKnown(strings.NewReader("# node value\n3\t-1D0\r\n\n   1.0000000e+00   2.5000000e-01"), "file", 3)
	want := []sparse.Known{{Node: 2, Value: -1}, {Node: 0, Value: 0.25}}
	if err != nil || !slices.Equal(known, want) || !slices.Equal(lines, []int{2, 4}) {
		t.Errorf("read %v on lines %v, %v; want %v on lines 2 and 4", known, lines, err, want)
	}
	_, _, err = sparse.ReadKnown(strings.NewReader(""), "file", 3)
	wantFileError(t, "", err, 0, "empty")
	for text, cause := range map[string]string{
		"0 1\n":    "count from 1",
		"4 1\n":    "between 1 and 3",
		"1.5 1\n":  "not a whole number",
		"2\n3 1\n": "before the value",
		"2 1 3\n":  `unexpected "3"`,
		"2 inf\n":  "not finite",
	} {
		_, _, err := sparse.ReadKnown(strings.NewReader("1 1\n"+text), "file", 3)
		wantFileError(t, text, err, 2, cause)
	}
}
