package runtime

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A stage sets out[k] from in[k+least] and in[k+most], for k below n, and sums what it sets.
type stage struct {
	in, out        []float32
	n, least, most int
	failsAt        int
	sum            float32
}

func (s *stage) term(k int) float32 {
	if k == s.failsAt {
		panic(k)
	}
	s.out[k] = s.in[k+s.least]/3 + s.in[k+s.most]
	return s.out[k]
}

func (s *stage) start() *Call {
	type loop struct{}
	c := Start(loop{}, "test", s.n, float64(s.n)*10)
	sum, shared := ReduceOrdered(c, "sum", Sum, s.sum), Share(c, s)
	if c.Unbound() {
		c.Bind(func(t *Task) {
			lanes := sum.Start(t)
			for k := t.Lo; k < t.Hi; k++ {
				lanes[(k-t.Lo)%LaneCount] += shared.Value.term(k)
			}
			sum.Keep(t)
		})
	}
	return c
}

// runStages is a twin's use of a Fusion. It returns how many loops were interleaved.
func runStages(stages []stage, allowed bool) (fused int) {
	var f Fusion
	for i := range stages {
		s := &stages[i]
		if c := s.start(); !f.Add(c) && !f.Begin(c, false) {
			panic("the loop is too short to fuse")
		}
		f.Reads(-1, Elements(s.in).At(s.least, 1))
		f.Reads(-1, Elements(s.in).At(s.most, 1))
		f.Writes(-1, Elements(s.out).At(0, 1))
	}
	f.Require(allowed)
	f.Run()
	for i := range stages {
		c := f.Next()
		stages[i].sum, fused = ReduceOrdered(c, "sum", Sum, stages[i].sum).Result(), c.fused
		c.End()
	}
	return fused
}

// randomStages go back and forth between two buffers, each at its own offsets.
func randomStages(seed uint64, n int) (stages []stage, buffers [2][]float32) {
	const margin = 200
	r := rand.New(rand.NewPCG(seed, 0))
	for i := range buffers {
		for range n + 3*margin {
			buffers[i] = append(buffers[i], r.Float32())
		}
	}
	for i := range 2 + r.IntN(4) {
		reach := []int{1, 3, margin}[r.IntN(3)]
		least := r.IntN(reach)
		stages = append(stages, stage{
			in: buffers[i%2], out: buffers[1-i%2][r.IntN(reach):],
			n: max(n-r.IntN(reach), 0), least: least, most: least + r.IntN(reach), failsAt: -1,
		})
	}
	return stages, buffers
}

func TestFusionChangesNothing(t *testing.T) {
	withWorkers(t, func(t *testing.T) {
		for seed := range uint64(60) {
			n := []int{1, 7, 100, 300, 5000, 20011}[seed%6]
			plain, want := randomStages(seed, n)
			stages, got := randomStages(seed, n)
			if runStages(plain, false) != 0 || runStages(stages, true) != len(stages) {
				t.Fatalf("seed %d: the loops took the wrong path", seed)
			}
			sameSum := func(a, b stage) bool { return a.sum == b.sum }
			if !slices.Equal(got[0], want[0]) || !slices.Equal(got[1], want[1]) || !slices.EqualFunc(stages, plain, sameSum) {
				t.Fatalf("seed %d: fused loops give another result", seed)
			}
		}
	})
}

func TestFusionCompletesEarlierLoops(t *testing.T) {
	withWorkers(t, func(t *testing.T) {
		for seed := range uint64(20) {
			plain, _ := randomStages(seed, 9000)
			stages, _ := randomStages(seed, 9000)
			plain, stages = plain[:2], stages[:2]
			runStages(plain, false)
			failsAt := int(seed) * 400
			stages[1].failsAt = failsAt
			func() {
				defer func() {
					if value := recover(); value != failsAt {
						t.Errorf("seed %d: recovered %v, want %d", seed, value, failsAt)
					}
				}()
				runStages(stages, true)
			}()
			if !slices.Equal(stages[0].out, plain[0].out) || stages[0].sum != plain[0].sum || !slices.Equal(stages[1].out[:failsAt], plain[1].out[:failsAt]) {
				t.Fatalf("seed %d: what precedes the panic is incomplete", seed)
			}
		}
	})
}

func TestFusionAllocatesNothing(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector makes pools forget")
	}
	configure(t, settings{workers: 2})
	stages, _ := randomStages(1, 50000)
	if allocations := testing.AllocsPerRun(20, func() { runStages(stages, true) }); allocations > 0 {
		t.Errorf("%v allocations a call", allocations)
	}
}
