package vector_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
)

var (
	randomSeed  = flag.Uint64("seed", 1, "the seed of the random loops")
	randomCount = flag.Int("loops", 40, "the number of random loops")
)

var allTypes = []string{"float32", "int32", "uint32", "float64", "int64", "uint64"}

// randomLoops returns a package of loops that mix widths, branches, stores and
// reductions. Some keep more values alive than there are registers.
func randomLoops(seed uint64, count int) string {
	var src strings.Builder
	src.WriteString("package random\n\nimport \"math\"\n\nconst _ = math.Pi\n")
	for i := range count {
		g := generator{Rand: rand.New(rand.NewPCG(seed, uint64(i))), out: &src, locals: map[string][]string{}}
		g.function(i)
	}
	return src.String()
}

type generator struct {
	*rand.Rand
	out    *strings.Builder
	types  []string
	locals map[string][]string // by type
	update map[string]string   // the format of the reduction's update, by type
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) printf(format string, args ...any) { fmt.Fprintf(g.out, format, args...) }

func isFloat(t string) bool { return strings.HasPrefix(t, "float") }

func (g *generator) function(number int) {
	g.types = allTypes[:3+3*g.IntN(2)]
	g.update = map[string]string{}
	var params, results []string
	for _, t := range g.types {
		params = append(params, fmt.Sprintf("a%[1]s, b%[1]s []%[1]s, s%[1]s, r%[1]s %[1]s", t))
		results = append(results, "r"+t)
		g.update[t] = g.pick("R -= X", "R = max(R, X)", "R = min(R, X)", "if x := X; x > R {\nR = x\n}", "if x := X; x <= R {\nR = x\n}")
	}
	g.printf("\n// It declines what follows if a counter that it widens wraps.")
	g.printf("\nfunc Random%d(%s) (%s) {\n", number, strings.Join(params, ", "), strings.Join(g.types, ", "))
	g.printf("for j := range afloat32 {\n")
	for i := range []int{2, 6, 45}[g.IntN(3)] {
		t := g.pick(g.types...)
		g.printf("v%d := %s\n", i, g.expr(t, 2))
		g.locals[t] = append(g.locals[t], fmt.Sprint("v", i))
	}
	g.statements(1+g.IntN(5), 2)
	for _, t := range g.types {
		for _, local := range g.locals[t] {
			g.printf("b%s[j] += %s\n", t, local)
		}
	}
	g.printf("}\nreturn %s\n}\n", strings.Join(results, ", "))
}

func (g *generator) statements(count, depth int) {
	for range count {
		t := g.pick(g.types...)
		switch choice := g.IntN(6); {
		case choice == 0 && depth > 0:
			g.printf("if %s {\n", g.condition(2))
			g.statements(g.IntN(3), depth-1)
			g.printf("%s}\n", g.pick("", "continue\n"))
		case choice == 1 && depth > 0:
			g.printf("if %s {\n", g.condition(1))
			g.statements(1+g.IntN(2), depth-1)
			g.printf("} else {\n")
			g.statements(1+g.IntN(2), depth-1)
			g.printf("}\n")
		case choice == 2:
			g.printf("%s\n", strings.NewReplacer("R", "r"+t, "X", g.expr(t, 2)).Replace(g.update[t]))
		case choice == 3 && len(g.locals[t]) > 0:
			g.printf("%s = %s\n", g.pick(g.locals[t]...), g.expr(t, 2))
		default:
			g.printf("%s%s[j] = %s\n", g.pick("a", "b"), t, g.expr(t, 3))
		}
	}
}

func (g *generator) condition(depth int) string {
	if depth > 0 && g.IntN(2) == 0 {
		return fmt.Sprintf("%s(%s %s %s)", g.pick("", "!"), g.condition(depth-1), g.pick("&&", "||", "==", "!="), g.condition(depth-1))
	}
	t := g.pick(g.types...)
	return fmt.Sprintf("(%s %s %s)", g.expr(t, 1), g.pick("<", "<=", ">", ">=", "==", "!="), g.expr(t, 1))
}

// expr returns an expression that is not constant and cannot panic.
func (g *generator) expr(t string, depth int) string {
	if depth == 0 {
		return g.pick(append([]string{"a" + t + "[j]", "b" + t + "[j]", "s" + t, t + "(j)"}, g.locals[t]...)...)
	}
	x := g.expr(t, depth-1)
	switch choice := g.IntN(8); {
	case choice == 0:
		return t + "(" + g.expr(g.pick(g.types...), depth-1) + ")"
	case choice == 1:
		return fmt.Sprintf("%s(%s, %s)", g.pick("min", "max"), x, g.pick(g.expr(t, depth-1), "0", "3"))
	case choice == 2 && isFloat(t):
		return fmt.Sprintf("%s(math.%s(float64(%s)))", t, g.pick("Abs", "Sqrt", "Floor"), x)
	case choice == 2:
		return fmt.Sprintf("(%s %s %d)", x, g.pick("<<", ">>", "/", "%"), 1<<g.IntN(4))
	case choice == 3:
		return fmt.Sprintf("(%s %s %d)", x, g.pick("+", "-", "*"), g.IntN(5))
	case choice == 4:
		return "(-" + x + ")"
	case isFloat(t):
		return fmt.Sprintf("(%s %s %s)", x, g.pick("+", "-", "*", "/"), g.expr(t, depth-1))
	}
	return fmt.Sprintf("(%s %s %s)", x, g.pick("+", "-", "*", "&", "|", "^", "&^"), g.expr(t, depth-1))
}
