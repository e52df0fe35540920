package footprint

import (
	"go/ast"
	"go/types"
	"math"
	"slices"

	"github.com/gopar/gopar/internal/nest"
	"github.com/gopar/gopar/internal/sym"
)

// Advance is one execution of an update of an integer sum that is scanned.
// Before and After are the running values around it, in terms of Unknown, the last of them that was not followed.
type Advance struct {
	Scan          *nest.Scan
	Update        *nest.Update
	Before, After sym.Poly
	Unknown       *sym.Atom
	Facts         []*Fact
}

// running is the variable of a scan, which starts each iteration with an unknown value.
type running struct {
	scan   *nest.Scan
	object *object
}

// claimScans records the memory that receives the scans' results, and follows their running values from then on.
func (a *analysis) claimScans() {
	in := a.in
	for _, s := range a.result.Scans.List() {
		if s.Array {
			continue
		}
		for i, mentions := range [][]ast.Expr{s.Mentions, s.IndexMentions} {
			if len(mentions) == 0 {
				continue
			}
			a.claim(in.places(mentions[0]), "scan", mentions[0])
			if v := nest.Variable(in.frame.info, mentions[0]); v != nil {
				in.copied[v] = true
			}
			o := in.newObject()
			in.state.cells[o] = plain{}
			in.runningValue(o, in.typeOf(mentions[0]))
			for _, e := range mentions {
				in.running[e] = o
			}
			if i == 0 && s.Form == nest.Add && nest.IsInteger(s.Elem) {
				for _, u := range s.Updates {
					in.counters[u.Statement()] = append(in.counters[u.Statement()], running{s, o})
				}
			}
		}
	}
}

// runningValue returns what o holds. An integer that an inner loop has made unknown gets a name, so that its uses agree.
func (in *interpreter) runningValue(o *object, t types.Type) value {
	if !in.state.dead {
		in.state.cells[o] = in.named(in.sharpen(in.state.cells[o]), t)
	}
	return in.state.cells[o]
}

// advancing returns what records the Advances of stmt, once that has run.
func (in *interpreter) advancing(stmt ast.Stmt) (done func()) {
	valueOf := func(r running) sym.Poly { return in.poly(in.runningValue(r.object, r.scan.Elem), r.scan.Elem) }
	var begun []Advance
	for _, r := range in.counters[stmt] {
		at := slices.IndexFunc(r.scan.Updates, func(u *nest.Update) bool { return u.Statement() == stmt })
		advance := Advance{Scan: r.scan, Update: r.scan.Updates[at], Before: valueOf(r), Facts: in.state.facts}
		// The terms that have been added to it are younger.
		for _, a := range advance.Before.Atoms() {
			if a.Kind == sym.Unknown && (advance.Unknown == nil || a.Poly().Age() < advance.Unknown.Poly().Age()) {
				advance.Unknown = a
			}
		}
		begun = append(begun, advance)
	}
	return func() {
		for i, advance := range begun {
			if advance.After = valueOf(in.counters[stmt][i]); !in.state.dead {
				in.advances = append(in.advances, advance)
			}
		}
	}
}

// WrapsUnseen reports whether an integer of type t may plausibly wrap around and still be a valid subscript.
func WrapsUnseen(t types.Type) bool {
	every, _ := rangesOf(t)
	return every[1] < math.MaxInt32 || every[1] < math.MaxInt64 && every[0] == 0
}

// SameWidth reports whether two integer types hold the same values.
func SameWidth(a, b types.Type) bool {
	x, _ := rangesOf(a)
	y, _ := rangesOf(b)
	return x == y
}
