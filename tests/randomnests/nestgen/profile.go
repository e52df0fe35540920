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
	Favoured Features  // more features, which are much more frequent than usual
	Hazards  []*Hazard // each nest gets one; none means clean nests

	scans bool           // the body of its one loop has scans
	build func(*builder) // draws a nest of a special form
}

// Features is a set of things that a nest may contain, beyond unit-stride
// loops that do arithmetic, selects and scalar reductions on 32- and 64-bit
// numbers. When a backend learns one, its profile gains it.
type Features uint

// The features.
const (
	AllIntegers    Features = 1 << iota // unsigned and int elements
	NarrowIntegers                      // 8- and 16-bit elements
	Booleans                            // as elements
	BitOperations                       // with shifts, and their reductions
	Division                            // of integers
	Rounding                            // the exact math functions beyond Abs and Sqrt
	Branches                            // if and else around stores, continue, switch
	Helpers                             // functions and methods
	Strides                             // strided, mirrored or transposed access, and slices of structs
	Gathers                             // reads and writes through an index array
	Pointers                            // to elements
	InnerHeaders                        // any header on the innermost loop
	InnerChains                         // accumulations and recurrences along an inner loop
	Privates                            // variables declared outside the nest
	WideReductions                      // on arrays and booleans, minloc and maxloc
	InnerLoops                          // sequential ones in the innermost body, of any count, with break and continue
	Rows                                // sums along the rows of sparse and dense matrices, declared or not
	Obstacles                           // to tiling a product, or to fusing a sequence
	Neighbours                          // a loop of a sequence reads what nearby iterations of another wrote

	allFeatures = 1<<iota - 1
)

// The clean profiles.
var (
	General = &Profile{Name: "general", Weight: 28, MaxDepth: 3, Features: allFeatures}
	Vector  = &Profile{Name: "vector", Weight: 16, MaxDepth: 3}

	// These are for vector code too.
	Looping = &Profile{Name: "looping", Weight: 10, MaxDepth: 2, Features: Branches | BitOperations, Favoured: InnerLoops}
	Memory  = &Profile{Name: "memory", Weight: 12, MaxDepth: 2, Features: Branches | BitOperations | AllIntegers,
		Favoured: NarrowIntegers | Booleans | Strides | Gathers}

	RowSums = &Profile{Name: "row sums", Weight: 4, MaxDepth: 1, Features: AllIntegers | Branches, Favoured: Rows}

	Scans = &Profile{Name: "scans", Weight: 5, MaxDepth: 1, Features: AllIntegers | NarrowIntegers | Branches | BitOperations | Rounding | InnerHeaders, scans: true}

	Product    = &Profile{Name: "product", Weight: 10, Features: AllIntegers, build: (*builder).buildProduct}
	AnyProduct = &Profile{Name: "any product", Weight: 5, Features: allFeatures, build: (*builder).buildProduct}

	Sequence    = &Profile{Name: "sequence", Weight: 10, MaxDepth: 2, Features: Neighbours, build: (*builder).buildSequence}
	AnySequence = &Profile{Name: "any sequence", Weight: 5, MaxDepth: 2, Features: allFeatures &^ (Privates | InnerChains),
		build: (*builder).buildSequence}

	// Wave is clean although its iterations depend on each other, since it has the across clause.
	Wave = &Profile{Name: "wavefront", Weight: 5, Features: AllIntegers, build: (*builder).buildWave}

	// Pointwise is the part of Sequence that a device can fuse too. It is not in the usual mix.
	Pointwise = &Profile{Name: "pointwise sequence", Weight: 10, MaxDepth: 2, build: (*builder).buildSequence}
)

// Profiles is the usual mix.
var Profiles = []*Profile{
	General, Vector, Looping, Memory, RowSums, Product, AnyProduct, Sequence, AnySequence, Wave,
	General.planted(6, StaticDependences),
	General.planted(7, RunTimeDependences),
	General.planted(8, slices.Concat(Panics, Cancels)),
	Vector.planted(1, StaticDependences),
	Vector.planted(9, RunTimeDependences),
	Vector.planted(5, Panics),
	Looping.planted(2, slices.Concat(RunTimeDependences, Panics)),
	Memory.planted(2, slices.Concat(RunTimeDependences, Panics)),
	Memory.planted(2, GatherPanics),
	RowSums.planted(1, SparsePanics),
	Product.planted(2, ProductDependences),
	Product.planted(2, ProductPanics),
	Sequence.planted(3, Panics),
	Scans,
	Scans.planted(1, Panics),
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
