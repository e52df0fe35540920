package footprint

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gopar/gopar/internal/sym"
)

// A value is what the analysis knows of a Go value: one of the types below.
type value any

type (
	// plain leads to no memory of interest: a float, a string, nil, or the iteration's scratch memory.
	plain struct{}
	// wild may point anywhere.
	wild struct{}
	// integer is exact modulo the width of its type.
	integer struct{ poly sym.Poly }
	// truth is a boolean, with what follows from each outcome.
	truth struct{ yes, no []*Fact }
	// pointer is a pointer or a map.
	pointer struct{ to Place }
	// slice is a window on the elements of the slice (kind Elem) or array (kind Index) at base.
	slice struct {
		base                     Place
		kind                     StepKind
		offset, length, capacity sym.Poly
		pastLen                  bool
	}
	// record is a struct, by field name. A field that is not listed holds rest.
	record struct {
		fields map[string]value
		rest   value
	}
	// array stands for all its elements at once.
	array struct{ elem value }
	// unread is a field of a copied shared struct. It counts as read only once it is used,
	// so "for _, q := range ps" does not conflict with writes to fields that q never shows.
	unread struct {
		value  value
		access *Access
	}
	// function is a function literal in its environment, or a declared function with its receiver.
	function struct {
		literal  *ast.FuncLit
		env      *frame
		declared *types.Func
		receiver value
		typeArgs []types.Type
		// model stands in for a function that the analysis itself supplies.
		model *model
	}
	// boxed is an interface whose dynamic type is known.
	boxed struct {
		dynamic types.Type
		value   value
	}
	// choice is one of a few values.
	choice []value
)

type model struct{ call func(args []value) value }

const maxChoices = 4

// alternatives lists the values that v may be.
func alternatives(v value) []value {
	if c, ok := v.(choice); ok {
		return c
	}
	return []value{v}
}

func (r record) get(name string) value {
	if v, ok := r.fields[name]; ok {
		return v
	}
	return r.rest
}

// asRecord views any struct value as a record.
func asRecord(v value) record {
	switch v := v.(type) {
	case record:
		return v
	case plain:
		return record{rest: v}
	}
	return record{rest: wild{}}
}

// elementOf returns what any element of the array value v is.
func elementOf(v value) value {
	switch v := v.(type) {
	case array:
		return v.elem
	case plain:
		return v
	}
	return wild{}
}

// key identifies v.
func key(v value) string {
	switch v := v.(type) {
	case integer:
		return "i" + v.poly.Key()
	case truth:
		return fmt.Sprintf("t%p%p", v.yes, v.no)
	case pointer:
		return "&" + v.to.Key()
	case slice:
		return fmt.Sprint("s", v.base.Key(), ":", v.offset.Key(), ":", v.length.Key(), ":", v.capacity.Key(), v.pastLen)
	case record:
		var fields strings.Builder
		for _, name := range slices.Sorted(maps.Keys(v.fields)) {
			fields.WriteString(name + "=" + key(v.fields[name]) + ";")
		}
		return "{" + fields.String() + key(v.rest) + "}"
	case array:
		return "[" + key(v.elem) + "]"
	case unread:
		return fmt.Sprintf("u%p", v.access)
	case function:
		return fmt.Sprintf("f%p%p%p%p(%s)", v.literal, v.env, v.declared, v.model, key(v.receiver))
	case boxed:
		return "b" + v.dynamic.String() + key(v.value)
	case choice:
		keys := make([]string, len(v))
		for i, alternative := range v {
			keys[i] = key(alternative)
		}
		return "(" + strings.Join(keys, "|") + ")"
	}
	return fmt.Sprintf("%T", v)
}

// mapParts returns v with f applied to each value directly inside it.
func mapParts(v value, f func(value) value) value {
	switch v := v.(type) {
	case record:
		fields := make(map[string]value, len(v.fields))
		for _, name := range slices.Sorted(maps.Keys(v.fields)) {
			fields[name] = f(v.fields[name])
		}
		return record{fields, v.rest}
	case array:
		return array{f(v.elem)}
	case function:
		if v.receiver != nil {
			v.receiver = f(v.receiver)
		}
		return v
	case boxed:
		return boxed{v.dynamic, f(v.value)}
	case choice:
		mapped := make(choice, len(v))
		for i, alternative := range v {
			mapped[i] = f(alternative)
		}
		return mapped
	}
	return v
}

// mapOwnPolys returns v with f applied to the polynomials of v itself, not those of its parts.
func mapOwnPolys(v value, f func(sym.Poly) sym.Poly) value {
	switch v := v.(type) {
	case integer:
		return integer{f(v.poly)}
	case pointer:
		return pointer{v.to.MapSubscripts(f)}
	case slice:
		v.base, v.offset, v.length, v.capacity = v.base.MapSubscripts(f), f(v.offset), f(v.length), f(v.capacity)
		return v
	}
	return v
}

// isInert reports whether v leads to no memory of interest.
func isInert(v value) bool {
	inert := true
	switch v := v.(type) {
	case wild, function, unread:
		return false
	case pointer:
		return v.to.space == scratch
	case slice:
		return v.base.space == scratch
	case record:
		inert = isInert(v.rest)
	}
	mapParts(v, func(part value) value {
		inert = inert && isInert(part)
		return part
	})
	return inert
}
