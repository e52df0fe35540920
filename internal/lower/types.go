package lower

import (
	"go/types"
	"slices"

	"github.com/gopar/gopar/internal/ir"
	"github.com/gopar/gopar/internal/nest"
)

var basicKinds = map[types.BasicKind]ir.Kind{
	types.Bool: ir.Bool, types.Float32: ir.Float32, types.Float64: ir.Float64,
	types.Int8: ir.Int8, types.Int16: ir.Int16, types.Int32: ir.Int32, types.Int64: ir.Int64, types.Int: ir.Int64,
	types.Uint8: ir.Uint8, types.Uint16: ir.Uint16, types.Uint32: ir.Uint32, types.Uint64: ir.Uint64,
	types.Uint: ir.Uint64, types.Uintptr: ir.Uint64,
}

// typeOf translates t as it is in the current frame.
func (l *lowerer) typeOf(t types.Type) *ir.Type {
	translated := l.translate(t)
	for i, b := range *l.bindings {
		if b.param == types.Unalias(t) {
			(*l.bindings)[i].used = true
		}
	}
	return translated
}

func (l *lowerer) translate(t types.Type) *ir.Type {
	t = types.Default(types.Unalias(t))
	if known := l.types[t]; known != nil {
		return known
	}
	structure := t.Underlying()
	if param, ok := t.(*types.TypeParam); ok {
		if structure = nest.Core(param); structure == nil || nest.IsNumeric(param) {
			return l.bindings.kindOf(param).Type()
		}
	}
	if basic, ok := structure.(*types.Basic); ok && basic.Kind() != types.String && basic.Kind() != types.Complex128 {
		return basicKinds[basic.Kind()].Type()
	}
	translated := &ir.Type{}
	l.types[t] = translated // before its parts, which may refer to it
	switch structure := structure.(type) {
	case *types.Basic, *types.Interface:
		translated.Len = 2
	case *types.Slice:
		translated.Kind, translated.Elem = ir.Slice, l.translate(structure.Elem())
	case *types.Pointer:
		translated.Kind, translated.Elem = ir.Pointer, l.translate(structure.Elem())
	case *types.Array:
		translated.Kind, translated.Elem, translated.Len = ir.Array, l.translate(structure.Elem()), structure.Len()
	case *types.Struct:
		translated.Kind = ir.Struct
		for field := range structure.Fields() {
			translated.Members = append(translated.Members, ir.Member{Name: field.Name(), Type: l.translate(field.Type())})
		}
	}
	return translated
}

// bindings enumerates the instances of a loop like an odometer, which gains a
// wheel whenever lowering meets another type parameter.
type bindings []binding

type binding struct {
	param *types.TypeParam
	kinds []ir.Kind // the current one, then those still to try
	// used is set once a value has this type. Until then it is only part of a type, and its kind is of no consequence.
	used bool
}

func (b *bindings) kindOf(param *types.TypeParam) ir.Kind {
	at := slices.IndexFunc(*b, func(known binding) bool { return known.param == param })
	if at < 0 {
		at, *b = len(*b), append(*b, binding{param: param, kinds: allowedKinds(param)})
	}
	return (*b)[at].kinds[0]
}

// advance moves to the next instance, and reports whether there is one.
func (b *bindings) advance() bool {
	for ; len(*b) > 0; *b = (*b)[:len(*b)-1] {
		if last := &(*b)[len(*b)-1]; last.used && len(last.kinds) > 1 {
			last.kinds = last.kinds[1:]
			return true
		}
	}
	return false
}

func (b *bindings) args() []ir.TypeArg {
	var args []ir.TypeArg
	for _, binding := range *b {
		if binding.used {
			args = append(args, ir.TypeArg{Param: binding.param, Kind: binding.kinds[0]})
		}
	}
	return args
}

// allowedKinds lists the numeric kinds that param may have, or else just Opaque. The
// likeliest comes first, since its refusal is the one reported.
func allowedKinds(param *types.TypeParam) []ir.Kind {
	set := nest.TypeSet(param)
	var kinds []ir.Kind
	for _, kind := range []ir.Kind{ir.Float64, ir.Float32, ir.Int64, ir.Int32, ir.Uint64, ir.Uint32, ir.Int16, ir.Uint16, ir.Int8, ir.Uint8} {
		if set == nil || slices.ContainsFunc(set, func(t types.Type) bool {
			basic, ok := t.(*types.Basic)
			return ok && basicKinds[basic.Kind()] == kind
		}) {
			kinds = append(kinds, kind)
		}
	}
	if kinds == nil {
		return []ir.Kind{ir.Opaque}
	}
	return kinds
}
