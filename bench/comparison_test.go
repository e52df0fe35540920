package main

import (
	"os/exec"
	"slices"
	"testing"
)

// Each case runs on an odd, small problem: the peers must build and agree.
func TestPeersAgree(t *testing.T) {
	smallFlags := map[string]string{
		samples + "jacobi":   "-rows 203 -cols 131 -iters 9",
		samples + "matmul":   "-n 67 -type float32",
		programs + "stencil": "-n 37 -steps 30",
		programs + "axpydot": "-n 1003 -reps 50",
	}
	scratch := t.TempDir()
	for _, entry := range cases {
		c, ok := entry.benchmark.(comparison)
		if !ok {
			continue
		}
		t.Run(entry.name, func(t *testing.T) {
			if _, needsGCC := c.peer.(cProgram); needsGCC {
				if _, err := exec.LookPath("gcc"); err != nil {
					t.Skip(err)
				}
			}
			// The last value of a flag wins.
			if c.quick, ok = smallFlags[c.pkg]; !ok {
				t.Fatalf("add %s to smallFlags", c.pkg)
			}
			if _, _, err := c.runInTurn(scratch, options{runs: 1, quick: true}); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestSpeedAndCostAreInverse(t *testing.T) {
	ours, theirs := outcomes{{stderr: "seconds=1\n"}}, outcomes{{stderr: "note\nseconds=4\n"}}
	tests := []struct {
		comparison comparison
		want       float64
	}{
		{comparison{peer: cProgram{}, speed: atLeast(1)}, 4},
		{comparison{peer: cProgram{}, cost: atMost(1)}, 0.25},
	}
	for _, test := range tests {
		got, err := test.comparison.timing(ours, theirs)
		if err != nil || !slices.Equal(got.values, []float64{test.want}) {
			t.Errorf("%s = %v, %v; want %v", got.label, got.values, err, test.want)
		}
	}
}
