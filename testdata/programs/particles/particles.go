//go:build !gopar

// Particles follows a cloud of bodies under gravity, in a box with elastic walls.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
)

type Vec struct{ X, Y, Z float64 }

func (a Vec) Add(b Vec) Vec       { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }
func (a Vec) Sub(b Vec) Vec       { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }
func (a Vec) Scale(s float64) Vec { return Vec{a.X * s, a.Y * s, a.Z * s} }
func (a Vec) Dot(b Vec) float64   { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

type Body struct {
	Pos, Vel, Acc Vec
	Mass          float64
	Bounces       int
}

type System struct {
	Bodies    []Body
	Softening float64
	Wall      float64
}

func NewSystem(n int, seed uint64) *System {
	s := &System{Bodies: make([]Body, n), Softening: 0.01, Wall: 2}
	//par:parallel
	for i := range s.Bodies {
		rng := rand.New(rand.NewPCG(seed, uint64(i)))
		pos := Vec{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64() / 4}
		s.Bodies[i] = Body{Pos: pos, Vel: Vec{-pos.Y, pos.X, 0}.Scale(0.3), Mass: (0.5 + rng.Float64()) / float64(n)}
	}
	return s
}

func (s *System) accelerate() {
	//par:parallel
	for i := range s.Bodies {
		b := &s.Bodies[i]
		b.Acc = Vec{}
		for j := range s.Bodies {
			if j == i {
				continue
			}
			other := &s.Bodies[j]
			d := other.Pos.Sub(b.Pos)
			r2 := d.Dot(d) + s.Softening
			b.Acc = b.Acc.Add(d.Scale(other.Mass / (r2 * math.Sqrt(r2))))
		}
	}
}

// bounce turns a body round at a wall, and reports whether it had to.
func bounce(pos, vel *float64, wall float64) bool {
	if math.Abs(*pos) <= wall {
		return false
	}
	*pos, *vel = math.Copysign(wall, *pos), -*vel
	return true
}

// Step advances the system by dt, and returns the number of bodies that hit a wall.
func (s *System) Step(dt float64) (hits int) {
	s.accelerate()
	//par:reduction sum(hits)
	for i := range s.Bodies {
		b := &s.Bodies[i]
		b.Vel = b.Vel.Add(b.Acc.Scale(dt))
		b.Pos = b.Pos.Add(b.Vel.Scale(dt))
		if bounce(&b.Pos.X, &b.Vel.X, s.Wall) || bounce(&b.Pos.Y, &b.Vel.Y, s.Wall) {
			b.Bounces++
			hits++
		}
	}
	return hits
}

func (s *System) Energy() float64 {
	var kinetic, potential float64
	//par:reduction sum(kinetic, potential)
	for i, b := range s.Bodies {
		kinetic += b.Mass * b.Vel.Dot(b.Vel) / 2
		for _, other := range s.Bodies[i+1:] {
			d := other.Pos.Sub(b.Pos)
			potential -= b.Mass * other.Mass / math.Sqrt(d.Dot(d)+s.Softening)
		}
	}
	return kinetic + potential
}

func (s *System) Fastest() (index int, speed float64) {
	//par:reduction maxloc(speed, index)
	for i, b := range s.Bodies {
		if v := math.Sqrt(b.Vel.Dot(b.Vel)); v > speed {
			speed, index = v, i
		}
	}
	return index, speed
}

func main() {
	s := NewSystem(500, 42)
	for step := range 4 {
		hits := s.Step(0.05)
		fmt.Printf("step %d: %d hits, energy %.6f\n", step, hits, s.Energy())
	}
	index, speed := s.Fastest()
	fmt.Printf("body %d is the fastest, at %v: %+v\n", index, speed, s.Bodies[index])
}
