// Package nest recognises the parts of a loop as the user wrote it: its header,
// its reduction updates and the jumps that leave it.
package nest

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/gopar/gopar/annotate"
)

// Header describes a loop whose iterations can be counted before it starts.
type Header struct {
	Stmt ast.Stmt
	Body *ast.BlockStmt

	// Index is the variable that the condition tests, or the key of a range; nil if a range has none.
	Index *types.Var

	// A three-clause loop runs while "Tested Compare Bound" holds.
	Init    ast.Stmt
	Tested  ast.Expr    // Index, possibly converted, possibly with an offset
	Compare token.Token // LSS, LEQ, GTR, GEQ or NEQ
	Bound   ast.Expr
	Steps   []Step // what the post statement advances, Index included

	// A range loop runs over an integer, a slice, an array or a pointer to one.
	Range ast.Expr
	Value *types.Var // or nil
}

// Step is the update "Var += By", or "Var -= By" when Down is set. A nil By is 1.
type Step struct {
	Var  *types.Var
	By   ast.Expr
	Down bool
}

// Form is the way in which a reduction's updates combine a value x with the variable m.
// Forms of one operator differ on NaNs, signed zeros and ties.
type Form int

// The forms of update.
const (
	Add       Form = iota // m += x, m -= x, m++, m = m + x
	Multiply              // m *= x
	And                   // m &= x, m &^= x, m = m && x, m = false
	Or                    // m |= x, m = m || x, m = true
	Xor                   // m ^= x, m = m != x
	Min                   // m = min(m, x)
	Max                   // m = max(m, x)
	MathMin               // m = math.Min(m, x)
	MathMax               // m = math.Max(m, x)
	Less                  // if x < m { m = x }
	LessEq                // if x <= m { m = x }
	Greater               // if x > m { m = x }
	GreaterEq             // if x >= m { m = x }
)

// Reduction is a declared reduction with the statements that update it.
type Reduction struct {
	Target annotate.Operand
	Index  *annotate.Operand // where minloc or maxloc keeps the position
	Form   Form
	// Elem is the type of what is combined: Target's own, or that of its elements.
	Elem types.Type
	// Array is set when Target is an array or slice, updated an element at a time.
	Array   bool
	Updates []*Update
}

// Update is one statement that updates a reduction.
type Update struct {
	// Stmt is the assignment or increment, or the if statement of the comparing forms.
	Stmt ast.Stmt
	// Whole is set, for a Scan, when Stmt is made up from a part of this statement.
	Whole ast.Stmt
	// Terms are the values combined into the variable, in order. "m++" has one with a nil Value.
	Terms []Term
	// Conditions are the other conjuncts of a comparing form's condition. An if statement's
	// initialiser is an ordinary statement, to be run first.
	Conditions []ast.Expr
	// Position is what minloc or maxloc stores in the reduction's Index.
	Position ast.Expr
	// Uses and IndexUses are the occurrences of the reduction's Target and Index in Stmt.
	Uses, IndexUses []ast.Expr
	// Subscripts select the element of an array reduction.
	Subscripts []ast.Expr
}

// Term is an operand of an update. Inverse marks a subtraction, or "&^".
type Term struct {
	Value   ast.Expr
	Inverse bool
}
