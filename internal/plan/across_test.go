package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// TestWavefronts gives, for the body of a row, the distances, the skew, the margin and the rows that run abreast.
func TestWavefronts(t *testing.T) {
	const columns = "for j := 3; j < w-3; j++ "
	for body, want := range map[string]string{
		columns + "{ m[i][j] = m[i-1][j] + m[i][j-1] + m[i+1][j] }":               "(1,0) skew 0 margin 0 abreast 4",
		columns + "{ m[i][j] = m[i-2][j+3] + m[i][j-1] }":                         "(2,-3) skew 2 margin 0 abreast 4",
		columns + "{ m[i][j] = m[i+1][j-1] + m[i-1][j-2] + m[i][j-1] }":           "(1,-1) (1,2) skew 1 margin 0 abreast 4",
		columns + "{ a[i*k+j] = a[(i-1)*k+j+1] + a[i*k+j-1] }":                    "(1,-1) skew 1 margin 0 abreast 4",
		columns + "{ index[i*w+j] = index[(i-1)*w+j] + index[i*w+j-1] }":          "(1,0) skew 0 margin 0 abreast 1",
		"for j := w-2; j > 0; j-- { m[i][j] = m[i-1][j-1] + m[i][j+1] }":          "(1,-1) skew 1 margin 0 abreast 4",
		"s := 0.0\n" + columns + "{ s += m[i-1][j]; m[i][j] = s }":                "(1,0) skew 0 margin 0 abreast 0",
		"m[i][0] = m[i-1][5]\n" + columns + "{ m[i][j] = m[i-1][j] + m[i][j-1] }": "(1,0) skew 0 margin 3 abreast 0",
	} {
		planned, diags := planOf(t, "//par:parallel across\nfor i := 2; i < n; i++ {\n"+body+"\n}", "")
		if len(diags) > 0 || planned.Loops[0].Wavefront == nil {
			t.Errorf("%s: no wavefront: %v", body, diags)
			continue
		}
		w := planned.Loops[0].Wavefront
		var distances []string
		for _, d := range w.Dependences {
			distances = append(distances, fmt.Sprintf("(%d,%d)", d.Rows, d.Columns))
		}
		slices.Sort(distances)
		if got := fmt.Sprint(strings.Join(slices.Compact(distances), " "), " skew ", w.Skew, " margin ", w.Margin, " abreast ", w.Abreast); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}
