package probe

import (
	"math"
	"math/rand/v2"
	"reflect"
)

// A Fill is a kind of initial data.
type Fill int

// The kinds of initial data.
const (
	Ordinary Fill = iota // between -100 and 100, with fractions
	Special              // ordinary, mixed with the edge cases of the type
	Small                // whole and at most 8 in size: sums are exact and ties are common
	Positive             // fractions up to 1: sums round, but do not cancel
	NearOne              // products round, but do not overflow
	Signs                // 1 or -1: products are exact
	Indices              // from 0 up to Buffer.Limit
	Zeros
	Ones
)

// values returns a source of the bits of b's elements.
func (b Buffer) values() func() uint64 {
	r := rand.New(rand.NewPCG(b.Seed, 0))
	if b.Fill != Special {
		return func() uint64 { return encode(b.Kind, b.Fill.draw(r, b.Limit)) }
	}
	// Each buffer has only some edge cases, or a NaN would decide every maximum.
	edges := edgeCases(b.Kind, r)
	r.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	edges = edges[:1+r.IntN(len(edges))]
	oneIn := []int{1, 3, 10, 100}[r.IntN(4)]
	return func() uint64 {
		if r.IntN(oneIn) == 0 {
			return edges[r.IntN(len(edges))]
		}
		return encode(b.Kind, Ordinary.draw(r, 0))
	}
}

// draw keeps products out of sums, so that machines that fuse them draw the same data.
func (f Fill) draw(r *rand.Rand, limit int) float64 {
	switch f {
	case Small:
		return float64(r.IntN(17) - 8)
	case Positive:
		return r.Float64()
	case NearOne:
		return float64(999_000+r.IntN(2001)) / 1e6
	case Signs:
		return float64(2*r.IntN(2) - 1)
	case Indices:
		return float64(r.IntN(limit))
	case Zeros:
		return 0
	case Ones:
		return 1
	default:
		return (r.Float64() - 0.5) * 200
	}
}

func edgeCases(k reflect.Kind, r *rand.Rand) []uint64 {
	sign := uint64(1) << (Bits(k) - 1)
	if !IsFloat(k) {
		return []uint64{0, 1, math.MaxUint64, sign, sign - 1, sign + 1, r.Uint64(), r.Uint64(), r.Uint64()}
	}
	inf := encode(k, math.Inf(1))
	largest, subnormal := inf-1, 1+r.Uint64N(1<<22)
	return []uint64{
		0, sign, inf, inf | sign, encode(k, math.NaN()),
		1, subnormal, subnormal | sign, largest, largest | sign, encode(k, -1),
	}
}
