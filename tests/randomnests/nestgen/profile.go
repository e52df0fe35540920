package nestgen

import (
	"math/rand/v2"
	"slices"
)

// A Profile is a family of nests.
type Profile struct {
	Name     string
	Weight   int // its share of the nests, relative to the other profiles
	MaxDepth int
	Features Features
	Hazards  []*Hazard // each nest gets one; none means clean nests
}

// Features is a set of things that a nest may contain, beyond unit-stride
// loops that do arithmetic, selects and scalar reductions on 32- and 64-bit
// numbers. When a backend learns one, its profile gains it.
type Features uint

// The features.
const (
	AllIntegers    Features = 1 << iota // 8- and 16-bit, unsigned and int elements
	BitOperations                       // with shifts, and their reductions
	Division                            // of integers
	Rounding                            // the exact math functions beyond Abs and Sqrt
	Branches                            // if and else around stores, continue, switch
	Helpers                             // functions and methods
	Strides                             // strided, mirrored or transposed access, and slices of structs
	Gathers                             // reads through an index array
	Pointers                            // to elements
	InnerHeaders                        // any header on the innermost loop
	InnerChains                         // accumulations and recurrences along an inner loop
	Privates                            // variables declared outside the nest
	WideReductions                      // on arrays and booleans, minloc and maxloc

	allFeatures = 1<<iota - 1
)

// The clean profiles.
var (
	General = &Profile{Name: "general", Weight: 36, MaxDepth: 3, Features: allFeatures}
	Vector  = &Profile{Name: "vector", Weight: 28, MaxDepth: 3}
)

// Profiles is the usual mix.
var Profiles = []*Profile{
	General,
	Vector,
	General.planted(6, StaticDependences),
	General.planted(7, RunTimeDependences),
	General.planted(8, slices.Concat(Panics, Cancels)),
	Vector.planted(1, StaticDependences),
	Vector.planted(9, RunTimeDependences),
	Vector.planted(5, Panics),
}

func (p Profile) planted(weight int, hazards []*Hazard) *Profile {
	p.Weight, p.Hazards = weight, hazards
	return &p
}

func pickProfile(r *rand.Rand, profiles []*Profile) *Profile {
	var tickets []*Profile
	for _, p := range profiles {
		tickets = append(tickets, slices.Repeat([]*Profile{p}, p.Weight)...)
	}
	return pick(r, tickets...)
}
