// Package vector compiles loops to AVX2 and AVX-512 assembly.
package vector

import (
	"github.com/gopar/gopar/internal/lower"
	"github.com/gopar/gopar/internal/names"
)

// Kernel is a loop that is certain to compile to vector code.
type Kernel struct {
	// MinTrips is the count below which the plain Go loop is faster.
	MinTrips int
}

// Plan decides how to vectorise a loop, or says why it cannot be done.
func Plan(request lower.Request) (*Kernel, *lower.Refusal) {
	return nil, &lower.Refusal{Pos: request.Header.Stmt.Pos(), Reason: "no instruction set takes it"}
}

// Unit collects the kernels of one package.
type Unit struct{}

// NewUnit returns an empty unit for the package with the given name and scope.
func NewUnit(packageName string, scope *names.Scope) *Unit { return &Unit{} }

// Call returns the Go statement that runs the first iterations of kernel's loop at site.
func (u *Unit) Call(kernel *Kernel, site Site) string { return "" }

// Files returns the unit's files by name, built under the given constraint.
func (u *Unit) Files(constraint string) (map[string][]byte, error) { return nil, nil }
