package plan

import (
	"go/types"
	"slices"
	"strings"
	"testing"
)

func TestWhatFMAFuses(t *testing.T) {
	for body, want := range map[string]string{
		"a[i] = b[i]*2 + 1":                         "b[i] * 2",
		"a[i] = 1 - (b[i] * 2)":                     "b[i] * 2",
		"a[i] -= b[i] * 2":                          "b[i] * 2",
		"a[i] = b[0]*2 + b[1]*3 - b[2]*4":           "b[1] * 3, b[2] * 4",
		"for j := range w { a[i] += b[j] * 2 }":     "b[j] * 2",
		"a[i] += float64(b[i] * 2)":                 "",
		"a[i] += 3 * 0.1":                           "",
		"index[i] += w * k":                         "",
		"a[i] = b[int(float64(w)*0.1+1)]":           "",
		"a[i] = real(complex(b[i], 1)*(2+1i) + 1i)": "",
		"s := 0.0\n//par:reduction sum(s)\nfor j := range w { s += b[j] * 2 }\na[i] += s * 3": "s * 3",
	} {
		planned, diags := planOf(t, "//par:parallel fma\nfor i := range n {\n"+body+"\n}", "")
		if len(diags) > 0 {
			t.Fatal(diags)
		}
		l := planned.Loops[0]
		var products []string
		for _, m := range l.Fused {
			products = append(products, types.ExprString(m.X)+" * "+types.ExprString(m.Y))
		}
		slices.Sort(products)
		if got := strings.Join(products, ", "); got != want || (l.Order == Reordered) != (want != "") {
			t.Errorf("%s: fuses %q with the order %d, want %q", body, got, l.Order, want)
		}
	}
}
