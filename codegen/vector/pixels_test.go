package vector_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

var (
	narrowTypes = []string{"uint8", "uint8", "int8", "uint16", "int16"}
	wideTypes   = []string{"int", "int", "uint", "int32", "uint32"}
)

// randomPixelLoops returns a package of loops over interleaved narrow integers. They widen them and
// compute with constants of all sizes, so that the ranges of their values end on both sides of every width.
func randomPixelLoops(seed uint64, count int) string {
	var src strings.Builder
	src.WriteString("package pixels\n")
	for i := range count {
		g := pixelGenerator{generator: generator{Rand: rand.New(rand.NewPCG(seed, uint64(i))), out: &src}}
		g.function(i)
	}
	return src.String()
}

type pixelGenerator struct {
	generator
	stride     int
	descending bool
}

// element returns one of the iteration's own elements of a slice.
func (g *pixelGenerator) element(slice string, offset int) string {
	if slice == "b" && g.descending {
		return fmt.Sprintf("b[len(a)-%d*j-%d]", g.stride, offset+1)
	}
	return fmt.Sprintf("%s[%d*j+%d]", slice, g.stride, offset)
}

func (g *pixelGenerator) function(number int) {
	from, to := g.pick(narrowTypes...), g.pick(append(narrowTypes, "int32", "int")...)
	g.stride, g.descending = []int{1, 1, 1, 2, 3, 4, 4, 6}[g.IntN(8)], g.IntN(5) == 0
	g.printf("\n// It declines an int that is too large.\nfunc Pixels%d(a []%s, b []%s, s %[2]s, k int) {\nk = k*100 - 99\n", number, from, to)
	if g.IntN(5) == 0 {
		g.printf("for j := len(a)/%d - 1; j >= 0; j-- {\n", g.stride)
	} else {
		g.printf("for j := range len(a)/%d {\n", g.stride)
	}
	if g.IntN(4) == 0 {
		t := g.pick(wideTypes...)
		g.printf("if %s < %s {\ncontinue\n}\n", g.expr(t, 1), g.expr(t, 1))
	}
	for _, offset := range g.Perm(g.stride)[:max(1, g.stride-g.IntN(3)/2)] {
		t := g.pick(append(wideTypes, from)...)
		g.printf("v%d := %s\n", offset, g.expr(t, 1+g.IntN(3)))
		if g.IntN(2) == 0 {
			g.printf("if v%d %s %s {\nv%[1]d = %[4]s\n}\n", offset, g.pick("<", ">=", "!="), g.expr(t, 1), g.expr(t, 1))
		}
		g.printf("%s = %s(v%d)\n", g.element("b", offset), to, offset)
	}
	g.printf("}\n}\n")
}

func (g *pixelGenerator) expr(t string, depth int) string {
	if depth == 0 {
		return t + "(" + g.pick(g.element("a", g.IntN(g.stride)), g.element("a", g.IntN(g.stride)), g.pick("s", "k", g.element("b", 0))) + ")"
	}
	x, bits := g.expr(t, depth-1), 24
	if strings.HasSuffix(t, "8") || strings.HasSuffix(t, "16") {
		bits = 7
	}
	constant := 1 + g.IntN(1<<(1+g.IntN(bits))-1)
	switch g.IntN(7) {
	case 0:
		return t + "(" + g.expr(g.pick(append(wideTypes, narrowTypes...)...), depth-1) + ")"
	case 1:
		return fmt.Sprintf("%s(%s, %s)", g.pick("min", "max"), x, g.pick(g.expr(t, depth-1), fmt.Sprint(constant)))
	case 2:
		return fmt.Sprintf("(%s %s %s)", x, g.pick("<<", ">>"), g.pick(fmt.Sprint(g.IntN(bits)), "(uint8("+g.expr(t, 0)+")&15)"))
	case 3, 4:
		return fmt.Sprintf("(%s %s %d)", x, g.pick("+", "-", "*", "*", "/", "/", "%", "&", "^"), constant)
	}
	return fmt.Sprintf("(%s %s %s)", x, g.pick("+", "-", "-", "*", "&", "|", "^", "&^"), g.expr(t, depth-1))
}
