package plan

import (
	"fmt"
	"strings"
	"testing"
)

// TestDeviceTiles wants the shapes and, for each side, whether it is fetched along the depth. Or else it wants the reason for no tiles.
func TestDeviceTiles(t *testing.T) {
	const nest = "for i := range n { for j := range w { for p := range k { %s } } }"
	for loop, want := range map[string]string{
		fmt.Sprintf(nest, "a[i*w+j] += b[i*k+p] * b[p*w+j]"):                                                     "[[4 8] [4 4]] true false",
		fmt.Sprintf(nest, "a[i*w+j] += b[p*n+i] * m[j][p]"):                                                      "[[4 8] [4 4]] false true",
		fmt.Sprintf(nest, "a[i*w+j] += b[i*k+p]*b[p*w+j] + b[i*k+p+1]*b[p*w+j+1]"):                               "[[2 4]] true false",
		"// an array\nvar c [9][9]float64\n//par:parallel\n" + fmt.Sprintf(nest, "c[i][j] += m[i][p] * m[p][j]"): "[[4 8] [4 4]] true false",
		fmt.Sprintf(nest, "m[i][j+k] += m[i][p] * b[p*w+j]"):                                                     "both stores to m and uses other elements",
		fmt.Sprintf(nest, "m[i][j] += m[i][0] * b[p*w+j] * b[i+p]"):                                              "both stores to m and uses other elements",
		fmt.Sprintf(nest, "a[i*w+j] += b[i*k+p] * b[p*w+j] * b[index[0]]"):                                       "cannot be made before the launch",
		"//par:parallel collapse(1)\n" + fmt.Sprintf(nest, "a[i*w+j] += b[i*k+p] * b[p*w+j]"):                    "collapse(1)",
		"for i := range n { for j := range w { a[i*w+j]++ } }":                                                   "not a nest of three loops",
	} {
		var got string
		k := kernelOf(t, loop)
		if tiles := k.Tiles; tiles != nil {
			got = fmt.Sprint(tiles.Shapes, tiles.Sides[0].AlongDepth, tiles.Sides[1].AlongDepth)
		} else {
			got = k.NoTiles.Reason
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", loop, got, want)
		}
	}
}
