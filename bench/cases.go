package main

// A benchCase is a named benchmark.
type benchCase struct {
	name string
	benchmark
}

// A benchmark yields figures. It may keep files in the folder scratch.
type benchmark interface {
	measure(scratch string, opts options) ([]figure, error)
}

const (
	goparModule = "github.com/gopar/gopar"
	samples     = goparModule + "/samples/"
	programs    = goparModule + "/bench/programs/"
)

// reorderedDots allows for the order of the additions in a dot product.
var reorderedDots = tolerances{"dots": 1e-10}

var cases = []benchCase{
	{"jacobi", comparison{
		pkg:    samples + "jacobi",
		peer:   cProgram{source: "peers/jacobi.c"},
		size:   "-rows 16000 -cols 6250",
		full:   "-iters 200",
		quick:  "-iters 10",
		speed:  atLeast(0.8),
		memory: atMost(1.05),
		// The DVM project published these digits.
		fullOutputHas: []string{
			"IT =  197   EPS = 4.0860352E+01",
			"IT =  198   EPS = 4.0625000E+01",
			"IT =  199   EPS = 4.0448242E+01",
			"IT =  200   EPS = 4.0217773E+01",
		},
	}},
	{"stencil", comparison{
		pkg:    programs + "stencil",
		peer:   cProgram{source: "peers/stencil.c"},
		size:   "-n 256",
		full:   "-steps 200",
		quick:  "-steps 20",
		speed:  atLeast(0.9),
		memory: atMost(1.05),
	}},
	{"axpy-dot", comparison{
		pkg:        programs + "axpydot",
		peer:       cProgram{source: "peers/axpydot.c"},
		size:       "-n 20000",
		full:       "-reps 300000",
		quick:      "-reps 30000",
		tolerances: reorderedDots,
		speed:      atLeast(1),
	}},
	{"small-axpy", smallLoop("axpy")},
	{"small-dot", smallLoop("dot")},
	{"matmul", comparison{
		pkg:   samples + "matmul",
		peer:  sequential(samples + "matmul"),
		size:  "-n 960 -type float32",
		full:  "-reps 3",
		quick: "-reps 1",
	}},
	{"generate-sample", sampleGeneration{dir: "../samples/jacobi", seconds: atMost(2)}},
	{"generate-growth", generationGrowth{fewLoops: 100, manyLoops: 1000, growth: atMost(12)}},
}

func smallLoop(op string) comparison {
	return comparison{
		pkg:         programs + "axpydot",
		peer:        sequential(programs + "axpydot"),
		size:        "-n 16 -op " + op,
		full:        "-reps 100000000",
		quick:       "-reps 20000000",
		tolerances:  reorderedDots,
		cost:        atMost(1.2),
		allocations: atMost(0),
	}
}
