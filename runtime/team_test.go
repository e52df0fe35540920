package runtime

import "testing"

func TestTeamSize(t *testing.T) {
	const many = 1 << 20
	for _, c := range []struct {
		what               string
		gain               TeamGain
		rows, length, want int
	}{
		{"a 5-point stencil", NeighbouringLanes, many, 5, 1},
		{"a 27-point stencil", NeighbouringLanes, many, 27, 8},
		{"a dense row", NeighbouringLanes, many, 4000, 32},
		{"a sum from left to right", NeighbouringLoads, many, 4000, 8},
		{"a few such sums", NeighbouringLoads, 256, 4000, 32},
		{"many columns", MoreThreads, many, 4000, 1},
		{"too few columns", MoreThreads, ampleThreads / 4, 4000, 4},
		{"a loop that counts to below 0", NeighbouringLanes, many, -7, 1},
	} {
		if got := teamSize(c.gain, c.rows, c.length); got != c.want {
			t.Errorf("%s: %d threads, want %d", c.what, got, c.want)
		}
	}
}
