// Package nestgen draws random annotated loop nests, each with the data to run
// it on and a label that says what gopar may do with it.
//
// A nest is one function:
//
//	func nest7(n int, m int, out1 [][]float32, in2 []float32, in2Pitch int) {
//		//par:parallel
//		for i := range n {
//			for j := 1; j < m; j++ {
//				out1[i][j] = max(in2[i*in2Pitch+j-1], 0.5)
//			}
//		}
//	}
//
// It is clean by construction: the subscripts of a store are distinct for
// distinct iterations of the annotated loop, and nothing else reads what it
// writes. A [Hazard] is then planted as one more statement.
//
// Two families have a form of their own: products, which have three loops and
// can be tiled, and sequences of annotated loops, which can be fused.
package nestgen

import (
	"math/rand/v2"

	"github.com/gopar/gopar/tests/randomnests/probe"
)

// A Nest is a kernel with one or more annotated loops, and the calls to make to it.
type Nest struct {
	Number  int
	Profile *Profile
	Hazard  *Hazard // nil in a clean nest
	Trials  []probe.Trial
	kernel  kernel
}

// Generate draws the nest with the given number from one of the profiles. It
// does not depend on the other nests of the seed, so it can be rerun alone.
func Generate(seed uint64, number int, profiles []*Profile) *Nest {
	r := rand.New(rand.NewPCG(seed, uint64(number)))
	n := &Nest{Number: number, Profile: pickProfile(r, profiles)}
	if len(n.Profile.Hazards) > 0 {
		n.Hazard = pick(r, n.Profile.Hazards...)
	}
	b := &builder{Rand: r, profile: n.Profile, hazard: n.Hazard}
	b.build()
	n.kernel = b.kernel
	for round := range rounds {
		n.Trials = append(n.Trials, b.trial(probe.TrialID{Nest: number, Round: round}))
	}
	return n
}

// Dependent reports whether a dependence was planted, so that gopar may reject the nest.
func (n *Nest) Dependent() bool { return n.Hazard != nil && n.Hazard.Effect == Dependence }

// Label names the profile and the hazard.
func (n *Nest) Label() string {
	if n.Hazard == nil {
		return n.Profile.Name + ", clean"
	}
	return n.Profile.Name + ", " + n.Hazard.Name
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
