package runtime

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// documentedSum is the order that sum.go describes, written for clarity.
func documentedSum(start float32, terms []float32) float32 {
	block := func(terms []float32) float32 {
		lanes := slices.Repeat([]float32{float32(math.Copysign(0, -1))}, 32)
		for k, term := range terms {
			lanes[k%32] += term
		}
		for half := 16; half > 0; half /= 2 {
			for l := range half {
				lanes[l] += lanes[l+half]
			}
		}
		return lanes[0]
	}
	if len(terms) > 256 {
		var sums []float32
		for chunk := range slices.Chunk(terms, 2048) {
			sums = append(sums, block(chunk))
		}
		if terms = sums; len(sums) > 32 {
			terms = []float32{block(sums)}
		}
	}
	for _, term := range terms {
		start += term
	}
	return start
}

func orderedSum(start float32, terms []float32, work float64, setUp func(*Call)) float32 {
	type loop struct{}
	c := Start(loop{}, "test", len(terms), float64(len(terms))*work)
	if setUp != nil {
		setUp(c)
	}
	sum, shared := ReduceOrdered(c, "sum", Sum, start), Share(c, terms)
	if c.Unbound() {
		c.Bind(func(t *Task) {
			lanes := sum.Start(t)
			for k := t.Lo; k < t.Hi; k++ {
				lanes[(k-t.Lo)%LaneCount] += shared.Value[k]
			}
			sum.Keep(t)
		})
	}
	c.Run()
	defer c.End()
	return sum.Result()
}

func TestSumsHaveOneOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	terms := make([]float32, 70_000)
	for i := range terms {
		terms[i] = float32(random.NormFloat64() * math.Exp(4*random.Float64()))
	}
	check := func(t *testing.T) {
		for _, n := range []int{0, 1, 33, 256, 257, 2048, 2049, 9000, len(terms)} {
			want := documentedSum(0.1, terms[:n])
			for name, setUp := range schedules {
				for _, work := range []float64{1, 1000} {
					if got := orderedSum(0.1, terms[:n], work, setUp); got != want {
						t.Errorf("%d terms, %s, work %v: %v, want %v", n, name, work, got, want)
					}
				}
			}
		}
	}
	withWorkers(t, check)
	configure(t, settings{workers: 3})
	check(t)
}

func TestSumOfNegativeZeros(t *testing.T) {
	zero := float32(math.Copysign(0, -1))
	if got := orderedSum(zero, slices.Repeat([]float32{zero}, 5000), 1, nil); !math.Signbit(float64(got)) {
		t.Errorf("got %v, want -0", got)
	}
}
