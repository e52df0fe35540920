package footprint

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/gopar/gopar/internal/nest"
)

// A lineage describes a scalar by what it is and what contains it, innermost first:
// {float64, field X, element} for ps[i].X. It stops where a pointer hides the container.
// Without package unsafe, two scalars can be the same only if their lineages agree.
type lineage []string

const (
	anyNumber = "number"
	anything  = "anything"
	element   = "element"
)

func (a lineage) agrees(b lineage) bool {
	if a[0] == anything || b[0] == anything {
		return true
	}
	n := min(len(a), len(b))
	sameScalar := a[0] == b[0] || a[0] == anyNumber && b[0][0] != '*' || b[0] == anyNumber && a[0][0] != '*'
	return sameScalar && slices.Equal(a[1:n], b[1:n])
}

// MayAlias reports whether the types and paths of p and q let them overlap.
func (u *Usage) MayAlias(p, q Place) bool {
	if p.Hops() == 0 && q.Hops() == 0 && p.Root != nil && q.Root != nil {
		return Nested(p, q)
	}
	if u.unreachable(p) || u.unreachable(q) {
		return false
	}
	if u.reinterprets && !nest.HasPointers(p.Type()) && !nest.HasPointers(q.Type()) && p.Root != q.Root {
		return true
	}
	others := u.lineages(q)
	return slices.ContainsFunc(u.lineages(p), func(a lineage) bool { return slices.ContainsFunc(others, a.agrees) })
}

// unreachable reports whether no pointer can lead to p.
func (u *Usage) unreachable(p Place) bool {
	if hops := p.Hops(); hops > 0 {
		return p.Steps[hops-1].Kind == Assert
	}
	return p.Root != nil && !nest.IsGlobal(p.Root) && !u.addressed[p.Root]
}

func (u *Usage) lineages(p Place) []lineage {
	shape := p.Shape()
	if u.lineageCache[shape] == nil {
		u.lineageCache[shape] = scalarsOf(p.Type(), containers(p))
	}
	return u.lineageCache[shape]
}

func containers(p Place) []string {
	var outward []string
	for _, s := range slices.Backward(p.Steps) {
		switch s.Kind {
		case Field:
			outward = append(outward, "."+s.Field.Name())
		case Index:
			outward = append(outward, element)
		case Elem:
			return append(outward, element)
		default:
			return outward
		}
	}
	if p.Root == nil {
		return outward
	}
	return append(outward, fmt.Sprintf("%p", p.Root))
}

func scalarsOf(t types.Type, outward []string) []lineage {
	within := func(container string) []string { return append([]string{container}, outward...) }
	switch core := nest.Core(t).(type) {
	case nil:
		if nest.IsBasic(t) {
			return []lineage{within(anyNumber)}
		}
		return []lineage{{anything}}
	case *types.Basic:
		return []lineage{within(types.Typ[core.Kind()].Name())}
	case *types.Array:
		return scalarsOf(core.Elem(), within(element))
	case *types.Struct:
		var all []lineage
		for field := range core.Fields() {
			all = append(all, scalarsOf(field.Type(), within("."+field.Name()))...)
		}
		return all
	case *types.Slice:
		return []lineage{within(sliceToken(core))}
	default:
		return []lineage{within(fmt.Sprintf("%T", core))}
	}
}

// sliceToken tells slices apart by how deeply they nest, which keeps a table's header apart from its rows'.
func sliceToken(t *types.Slice) string {
	token := "*slice"
	for seen := 0; seen < 4 && nest.IsSlice(t.Elem()); seen++ {
		token, t = token+" of slices", nest.Core(t.Elem()).(*types.Slice)
	}
	if nest.Core(t.Elem()) == nil && !nest.IsBasic(t.Elem()) {
		return anything
	}
	return token
}
