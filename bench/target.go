package main

import "fmt"

// A target bounds a figure from one side. The zero target admits everything.
type target struct {
	relation relation
	bound    float64
}

type relation string

const (
	notBelow relation = ">="
	notAbove relation = "<="
)

func atLeast(bound float64) target { return target{notBelow, bound} }
func atMost(bound float64) target  { return target{notAbove, bound} }

func (t target) isSet() bool { return t != target{} }

func (t target) admits(value float64) bool {
	switch t.relation {
	case notBelow:
		return value >= t.bound
	case notAbove:
		return value <= t.bound
	}
	return true
}

func (t target) String() string { return fmt.Sprintf("%s %g", t.relation, t.bound) }
