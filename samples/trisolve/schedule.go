//go:build !gopar

//go:generate go tool gopar

package main

const (
	// Rows of up to 1, 2, 4, 8 and 16 entries are of the classes 0 to 4, and longer ones of class 5.
	classes = 6
	// A warp holds warpSize>>class rows.
	warpSize = 32
	// shortestRun is the fewest rows that share a histogram.
	shortestRun = 1024
)

// A schedule is a triangle whose rows and columns are renumbered by level, and
// within a level by size class. The entries of a row keep their order.
type schedule struct {
	triangle
	position   []int32 // the new number of each row
	levelStart []int32 // the first row of each level, and then the number of rows
	warps      int
}

func newSchedule(t triangle) *schedule {
	level, levels := t.levels()
	position, binStart := sortStably(binsOfRows(t.start, level), levels*classes)
	levelStart := make([]int32, levels+1)
	warps := 0
	//par:region
	{
		//par:parallel
		for l := range levelStart {
			levelStart[l] = binStart[l*classes]
		}
		//par:reduction sum(warps)
		for bin := range levels * classes {
			rows, perWarp := int(binStart[bin+1]-binStart[bin]), warpSize>>(bin%classes)
			warps += (rows + perWarp - 1) / perWarp
		}
	}
	return &schedule{renumber(t, position), position, levelStart, warps}
}

// binsOfRows returns one key for each row, which orders by level and then by class.
func binsOfRows(start, level []int32) []int {
	bin := make([]int, len(level))
	//par:region
	//par:parallel
	for i := range bin {
		bin[i] = int(level[i])*classes + sizeClass(start[i+1]-start[i]+1)
	}
	return bin
}

func sizeClass(entries int32) int {
	switch {
	case entries <= 1:
		return 0
	case entries <= 2:
		return 1
	case entries <= 4:
		return 2
	case entries <= 8:
		return 3
	case entries <= 16:
		return 4
	}
	return 5
}

// sortStably is a counting sort. It returns where each row goes, and where each
// bin starts, followed by the number of rows.
//
// Each run of consecutive rows has a histogram of its own, which is what keeps
// the order within a bin. Runs are at least as long as a histogram, so that time
// and memory are linear.
func sortStably(bin []int, bins int) (position, binStart []int32) {
	n := len(bin)
	runLength := max(bins, shortestRun)
	runs := (n + runLength - 1) / runLength
	count := make([]int32, runs*bins)
	position, binStart = make([]int32, n), make([]int32, bins+1)
	//par:region
	{
		// The histograms. Each row notes its rank among those of its run and bin.
		//par:parallel independent
		for run := range runs {
			for i := run * runLength; i < min((run+1)*runLength, n); i++ {
				position[i] = count[run*bins+bin[i]]
				count[run*bins+bin[i]]++
			}
		}
		// Each count becomes that of the earlier runs.
		//par:parallel
		for b := range bins {
			var rows int32
			for run := range runs {
				own := count[run*bins+b]
				count[run*bins+b] = rows
				rows += own
			}
			binStart[b+1] = rows
		}
		var rows int32
		//par:scan sum(rows)
		for b := range binStart {
			rows += binStart[b]
			binStart[b] = rows
		}
		//par:parallel
		for run := range runs {
			for i := run * runLength; i < min((run+1)*runLength, n); i++ {
				position[i] += binStart[bin[i]] + count[run*bins+bin[i]]
			}
		}
	}
	return position, binStart
}

// renumber scatters the rows to their positions, and moves the columns with them.
func renumber(t triangle, position []int32) triangle {
	n := len(position)
	start, diagonal := make([]int32, n+1), make([]float64, n)
	col, val := make([]int32, len(t.col)), make([]float64, len(t.val))
	//par:region
	{
		//par:parallel independent
		for i, p := range position {
			start[p+1] = t.start[i+1] - t.start[i]
			diagonal[p] = t.diagonal[i]
		}
		var entries int32
		//par:scan sum(entries)
		for p := range start {
			entries += start[p]
			start[p] = entries
		}
		//par:parallel independent
		for i, p := range position {
			shift := start[p] - t.start[i]
			for k := t.start[i]; k < t.start[i+1]; k++ {
				col[k+shift] = position[t.col[k]]
				val[k+shift] = t.val[k]
			}
		}
	}
	return triangle{start, col, val, diagonal}
}
