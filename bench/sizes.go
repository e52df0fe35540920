package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A cubicProgram does 2n³ operations in each repetition.
type cubicProgram struct {
	pkg   string
	flags string // besides -n and -reps
}

// args repeats the work until it comes to about the given number of operations.
func (p cubicProgram) args(n int, operations float64) (args []string, done float64) {
	each := 2 * float64(n) * float64(n) * float64(n)
	reps := max(1, int(operations/each))
	return strings.Fields(fmt.Sprintf("%s -n %d -reps %d", p.flags, n, reps)), each * float64(reps)
}

// A sizeSweep compares the translated build with the sequential one at many
// sizes, and reports the size at which it does worst.
type sizeSweep struct {
	cubicProgram
	sizes []int
	speed target
}

// sweepOperations take the plain loop some 30 ms.
const sweepOperations = 6e7

func (s sizeSweep) measure(scratch string, opts options) ([]figure, error) {
	ours, err := translated(s.pkg).build(scratch)
	if err != nil {
		return nil, err
	}
	theirs, err := sequential(s.pkg).build(scratch)
	if err != nil {
		return nil, err
	}
	var figures []figure
	for _, n := range s.sizes {
		args, _ := s.args(n, sweepOperations)
		c := comparison{peer: sequential(s.pkg), size: strings.Join(args, " "), speed: s.speed}
		ourRuns, theirRuns, err := c.runInTurn(ours, theirs, opts)
		if err != nil {
			return nil, fmt.Errorf("n = %d: %w", n, err)
		}
		f, err := c.timing(ourRuns, theirRuns)
		if err != nil {
			return nil, err
		}
		f.detail += fmt.Sprintf(" at n = %d, the worst of %d sizes", n, len(s.sizes))
		figures = append(figures, f)
	}
	worst := slices.MinFunc(figures, func(a, b figure) int { return cmp.Compare(median(a.values), median(b.values)) })
	return []figure{worst}, nil
}

// A scaling compares the translated build's rate on a large problem with that on
// a smaller one, and reports the memory that the large one takes besides its data.
type scaling struct {
	cubicProgram
	small, large int
	rate         target // operations a second, the large problem's over the small one's
	buffers      target // MiB allocated for each worker, over the whole run
}

// scalingOperations take one to three seconds.
const scalingOperations = 1.3e11

func (s scaling) measure(scratch string, opts options) ([]figure, error) {
	binary, err := translated(s.pkg).build(scratch)
	if err != nil {
		return nil, err
	}
	rates, runs := map[int][]float64{}, map[int]outcomes{}
	for range opts.runs {
		for _, n := range []int{s.small, s.large} {
			args, operations := s.args(n, scalingOperations)
			run, err := execute(".", binary, args...)
			if err != nil {
				return nil, err
			}
			seconds, err := run.reported("seconds")
			if err != nil {
				return nil, err
			}
			rates[n], runs[n] = append(rates[n], operations/seconds/1e9), append(runs[n], run)
		}
	}
	buffers, err := runs[s.large].reported("MiB/worker")
	if err != nil {
		return nil, err
	}
	return []figure{{
		label:  fmt.Sprintf("rate, %d / %d", s.large, s.small),
		values: ratios(rates[s.large], rates[s.small]),
		target: s.rate,
		detail: fmt.Sprintf("%.1f GFLOP/s against %.1f GFLOP/s", median(rates[s.large]), median(rates[s.small])),
	}, {
		label: "MiB for each worker", values: buffers, target: s.buffers,
	}}, nil
}
