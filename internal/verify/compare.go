package verify

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Difference describes the first way in which two runs differ, or returns "" if they agree.
// With a positive tolerance, numbers may differ by that fraction of the larger one.
func Difference(sequential, parallel Outcome, tolerance float64) string {
	var report []string
	if sequential.Status != parallel.Status {
		report = append(report, fmt.Sprintf("exit status differs: sequential %d, parallel %d", sequential.Status, parallel.Status))
	}
	want, got := slices.Collect(strings.Lines(sequential.Stdout)), slices.Collect(strings.Lines(parallel.Stdout))
	for i := range max(len(want), len(got)) {
		if i >= len(want) || i >= len(got) || !agree(want[i], got[i], tolerance) {
			report = append(report, differingLine(i, want, got))
			break
		}
	}
	return strings.Join(report, "\n")
}

// excerptWidth bounds what is shown of a line, on either side of its first differing byte.
const excerptWidth = 100

func differingLine(i int, want, got []string) string {
	column := 0
	for i < len(want) && i < len(got) && column < min(len(want[i]), len(got[i])) && want[i][column] == got[i][column] {
		column++
	}
	excerpt := func(lines []string) string {
		if i >= len(lines) {
			return "(end of output)"
		}
		return strconv.Quote(lines[i][max(0, column-excerptWidth):min(len(lines[i]), column+excerptWidth)])
	}
	return fmt.Sprintf("output differs at line %d:\n  sequential: %s\n  parallel:   %s", i+1, excerpt(want), excerpt(got))
}

var number = regexp.MustCompile(`[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`)

func agree(a, b string, tolerance float64) bool {
	if a == b || tolerance == 0 {
		return a == b
	}
	// Padding changes with the number of digits printed.
	sameWords := func(x, y string) bool { return slices.Equal(strings.Fields(x), strings.Fields(y)) }
	isClose := func(x, y string) bool {
		u, errU := strconv.ParseFloat(x, 64)
		v, errV := strconv.ParseFloat(y, 64)
		return x == y || errU == nil && errV == nil && math.Abs(u-v) <= tolerance*max(math.Abs(u), math.Abs(v))
	}
	return slices.EqualFunc(number.Split(a, -1), number.Split(b, -1), sameWords) &&
		slices.EqualFunc(number.FindAllString(a, -1), number.FindAllString(b, -1), isClose)
}
