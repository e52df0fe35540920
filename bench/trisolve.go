package main

import (
	"fmt"
	"strconv"
	"strings"
)

// A triangularSolve compares samples/trisolve with substitution in row order,
// and its ordering with that of the sequential build.
type triangularSolve struct {
	matrixFile
	reps int
}

func (t triangularSolve) measure(scratch string, opts options) ([]figure, error) {
	path, origin, err := t.path(scratch)
	if err != nil {
		return nil, err
	}
	reps := t.reps
	if opts.quick {
		reps /= 5
	}
	const ours, peer, plain = 0, 1, 2
	builds := []program{ours: translated(samples + "trisolve"), peer: sequential(goPeers + "substitution"), plain: sequential(samples + "trisolve")}
	binaries, runs := make([]string, len(builds)), make([]outcomes, len(builds))
	for i, p := range builds {
		if binaries[i], err = p.build(scratch); err != nil {
			return nil, err
		}
	}
	for range opts.runs {
		for i, count := range []int{ours: reps, peer: reps, plain: 1} {
			run, err := execute(".", binaries[i], "-reps", strconv.Itoa(count), path)
			if err != nil {
				return nil, err
			}
			// The peer prints only the last line, which is the checksum.
			if runs[i] = append(runs[i], run); !strings.HasSuffix(runs[ours][0].stdout, run.stdout) {
				return nil, fmt.Errorf("%s printed %q, but gopar %q", binaries[i], run.stdout, runs[ours][0].stdout)
			}
		}
	}
	solve, err := speedOf("seconds", runs[ours], runs[peer], reps)
	if err != nil {
		return nil, err
	}
	solve.label, solve.target = "speed / row order", atLeast(0.9)
	solve.detail += fmt.Sprintf(", %s, %s", origin, strings.Fields(runs[ours][0].stdout)[0])
	ordering, err := speedOf("ordering", runs[ours], runs[plain], 1)
	ordering.label = "ordering / sequential"
	return []figure{solve, ordering}, err
}

// speedOf compares the times that two programs report under a name, for so many repetitions.
func speedOf(name string, ours, theirs outcomes, reps int) (figure, error) {
	ourTimes, err := ours.reported(name)
	if err != nil {
		return figure{}, err
	}
	theirTimes, err := theirs.reported(name)
	if err != nil {
		return figure{}, err
	}
	microseconds := func(times []float64) float64 { return 1e6 * median(times) / float64(reps) }
	detail := fmt.Sprintf("%.0f µs against %.0f µs", microseconds(ourTimes), microseconds(theirTimes))
	return figure{values: ratios(theirTimes, ourTimes), detail: detail}, nil
}
