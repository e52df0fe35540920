package devicedata

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

var (
	seed      = flag.Uint64("seed", 1, "the seed of the random host code")
	functions = flag.Int("functions", 40, "how many functions of random host code to run")
)

// grammar maps each symbol to what it may become. Every slice has 8 elements or more, and every subscript is below 8.
var grammar = map[string][]string{
	"SLICE": {"x", "y", "w.a", "g[SMALL]", "w.rows[SMALL]", "x[:8]", "all[SMALL:]", "all[INDEX:][SMALL:12]", "w.bins[:]"},
	"SMALL": {"0", "1", "3", "i", "j", "k", "w.k", "3-i"},
	"INDEX": {"SMALL", "SMALL", "7", "(SMALL)+(SMALL)", "2*i+1", "7-j", "(i+k)/2", "i*k/2", "min(j, k)", "SLICE[SMALL]&7"},
	"VALUE": {"SLICE[INDEX]", "SLICE[INDEX]", "SLICE[INDEX]+SMALL", "total(SLICE[SMALL:5])", "w.get(INDEX)", "*p"},
	"STMT": {
		"bump(SLICE)", "bump(SLICE)", "bump(all)", "bumpRows(g)", "h += sum(SLICE)", "w.step()",
		"SLICE[INDEX] = VALUE", "SLICE[INDEX] += VALUE", "h = h*31 + VALUE", "h = h*31 + VALUE", "w.set(INDEX, VALUE)",
		"x[SMALL] += bumped(SLICE)", "copy(SLICE[SMALL:], SLICE[:4])", "clear(SLICE[SMALL:4])", "_ = append(SLICE[:SMALL], VALUE)",
		"x, y = y, x", "g[0], g[SMALL] = g[SMALL], g[0]", "w.a = SLICE", "k = (k + 1) % 4", "w.k = (VALUE) & 3", "p = &SLICE[INDEX]", "*p++",
		"w.turn()", "{\nx := SLICE\nx[INDEX]++\nSTMT\n}", "{\nk := SMALL\n_ = k\nSTMT\n}",
		"if VALUE&1 == 0 {\nSTMT\n} else if VALUE&1 == 0 {\nSTMT\n}",
		"for i := range 4 {\n_ = i\nSTMT\nSTMT\n}", "for j := 3; j > k; j-- {\nSTMT\nSTMT\n}", "for j := 0; j <= w.k; j++ {\nSTMT\n}",
		"for i, v := range SLICE[:3] {\nh += v + i\nSTMT\n}", "for _, y := range g {\ny[INDEX]++\nSTMT\n}",
		"func() {\nSTMT\nSTMT\n}()",
	},
}

var symbol = regexp.MustCompile(`\b[A-Z]{4,}\b`)

// expand replaces symbols until none is left. Deep down it keeps to the first choices, which end soon.
func expand(random *rand.Rand, text string, depth int) string {
	return symbol.ReplaceAllStringFunc(text, func(name string) string {
		choices := grammar[name]
		if depth > 5 {
			choices = choices[:3]
		}
		return expand(random, choices[random.IntN(len(choices))], depth+1)
	})
}

const randomPrelude = `//go:build !gopar

package main

import "fmt"

type world struct {
	a    []int
	rows [][]int
	k    int
	bins [8]int
}

func (w *world) get(i int) int { return w.a[i] + w.rows[w.k][i] }
func (w *world) set(i, v int)  { w.a[i] = v }
func (w *world) turn()         { w.a, w.k = w.rows[w.k], (w.k+1)%4 }
func (w *world) step()         { w.turn(); bump(w.a) }
`

const randomFunction = `
func init() {
	cases = append(cases, testCase{"random %d", func() {
		all, g := ramp(32), grid(4, 8)
		x, y, p := all[2:12], all[8:20], &all[9]
		w := &world{a: ramp(8), rows: g}
		h, i, j, k := 0, 1, 2, 0
		%s
		fmt.Println(h, i, j, k, *p, sum(all), x, y, all, *w)
	}})
}
`

// randomHostCode returns a file that adds cases to the program, each a random mix of host code and launches.
func randomHostCode(seed uint64, functions int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	file := randomPrelude
	for n := range functions {
		file += fmt.Sprintf(randomFunction, n, expand(random, strings.Repeat("bump(all)\nbumpRows(g)\nSTMT\nSTMT\nSTMT\n", 3), 0))
	}
	return file
}
