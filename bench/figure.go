package main

import (
	"fmt"
	"io"
	"slices"
)

// A figure is one line of the report: a quantity with a value for each run.
type figure struct {
	label  string
	values []float64
	target target
	detail string // the absolute numbers behind a ratio
}

const lineFormat = "%-23s %-20s %7s  %-16s %-14s %s\n"

func printHeading(w io.Writer) {
	fmt.Fprintf(w, lineFormat, "case", "figure", "median", "range", "target", "medians")
}

func (f figure) print(w io.Writer, caseName string) {
	verdict := "none"
	switch {
	case f.missed():
		verdict = f.target.String() + " MISSED"
	case f.target.isSet():
		verdict = f.target.String() + " met"
	}
	spread := fmt.Sprintf("%.3f to %.3f", slices.Min(f.values), slices.Max(f.values))
	fmt.Fprintf(w, lineFormat, caseName, f.label, fmt.Sprintf("%.3f", median(f.values)), spread, verdict, f.detail)
}

func (f figure) missed() bool { return !f.target.admits(median(f.values)) }

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func ratios(numerators, denominators []float64) []float64 {
	quotients := make([]float64, len(numerators))
	for i := range quotients {
		quotients[i] = numerators[i] / denominators[i]
	}
	return quotients
}
