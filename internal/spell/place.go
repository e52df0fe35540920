package spell

import (
	"cmp"
	"fmt"
	"go/types"

	"github.com/gopar/gopar/internal/depend"
	"github.com/gopar/gopar/internal/footprint"
	"github.com/gopar/gopar/internal/nest"
)

// Path is a spelled place.
type Path struct {
	Type types.Type
	text string
	// pointer spells the place's address, if the place is what a pointer points to.
	pointer string
	// boxed spells the place as a reflect.Value, if it is inside an interface and so has no address.
	boxed string
	// inspected is set once the path has passed another package's unexported field. Its text is then a reflect.Value.
	inspected bool
}

// Subscriber supplies the subscript of each level of a place. It is given the slice or array, and returns an index within it.
type Subscriber func(level int, container Path) string

// Place spells p. With a nil subscriber it uses p's own subscripts.
func (s *Speller) Place(p footprint.Place, subscriber Subscriber) Path {
	path := Path{Type: p.Root.Type(), text: s.Loop.Name(p.Root)}
	if p.Root.Pkg() == s.Loop.File.Package.Types {
		path.text = s.Variable(p.Root)
	}
	level := 0
	for _, step := range p.Steps {
		switch step.Kind {
		case footprint.Field:
			path = s.field(path, step.Field)
		case footprint.Deref:
			path = s.deref(path)
		case footprint.Assert:
			path = Path{text: path.text + ".(" + s.Loop.TypeName(step.Type) + ")", boxed: s.Names.Runtime("Inspect") + "(" + path.Address() + ").Elem()"}
		default:
			if step.PastLen {
				path = s.toCapacity(path)
			}
			if subscriber != nil {
				path = path.index(subscriber(level, path))
			} else {
				path = path.index(s.subscript(path, step))
			}
			level++
		}
		path.Type = step.Type
	}
	return path
}

func (s *Speller) field(path Path, field *types.Var) Path {
	if !path.inspected && !field.Exported() && field.Pkg() != s.Loop.File.Package.Types {
		path = Path{text: cmp.Or(path.boxed, s.Names.Runtime("Inspect")+"("+path.Address()+")"), inspected: true}
	}
	byName := fmt.Sprintf(".FieldByName(%q)", field.Name())
	switch {
	case path.inspected:
		return Path{text: path.text + byName, inspected: true}
	case path.boxed != "":
		return Path{text: path.text + "." + field.Name(), boxed: path.boxed + byName}
	case path.pointer != "":
		return Path{text: path.pointer + "." + field.Name()}
	}
	return Path{text: path.text + "." + field.Name()}
}

func (s *Speller) deref(path Path) Path {
	if path.inspected {
		s.require("!" + path.text + ".IsNil()")
		return Path{text: path.text + ".Elem()", inspected: true}
	}
	s.require(s.Names.NotNil(path.text))
	deref := Path{text: "(*" + path.text + ")"}
	if _, plainPointer := types.Unalias(path.Type).(*types.Pointer); plainPointer {
		deref.pointer = path.text
	}
	return deref
}

func (s *Speller) subscript(container Path, step footprint.Step) string {
	index := s.Int(step.Index)
	c, isConst := step.Index.Constant()
	array, isArray := nest.Core(container.Type).(*types.Array)
	switch {
	case isConst && isArray && 0 <= c && c < array.Len():
		return index
	case isConst && (c < 0 || isArray):
		index = s.variableConstant(c)
	}
	s.require(s.call("uint", index) + " < " + s.call("uint", s.Len(container)))
	return index
}

func (p Path) index(subscript string) Path {
	if p.inspected {
		return Path{text: p.text + ".Index(" + subscript + ")", inspected: true}
	}
	return Path{text: p.text + "[" + subscript + "]"}
}

// Address spells a pointer to the place, which must not be inspected.
func (p Path) Address() string {
	if p.pointer != "" {
		return p.pointer
	}
	return "&" + p.text
}

// Len spells the length of a slice or array.
func (s *Speller) Len(p Path) string {
	if array, ok := nest.Core(p.Type).(*types.Array); ok {
		return fmt.Sprint(array.Len())
	}
	if p.inspected {
		return p.text + ".Len()"
	}
	return s.call("len", p.text)
}

func (s *Speller) capacity(p Path) string {
	if p.inspected {
		return p.text + ".Cap()"
	}
	return s.call("cap", p.text)
}

func (s *Speller) toCapacity(p Path) Path {
	format := "%s[:%s]"
	if p.inspected {
		format = "%s.Slice(0, %s)"
	}
	return Path{Type: p.Type, text: fmt.Sprintf(format, p.text, s.capacity(p)), inspected: p.inspected}
}

func (s *Speller) load(p Path) string {
	switch {
	case p.inspected && nest.Always(p.Type, types.IsUnsigned):
		return s.call("int", p.text+".Uint()")
	case p.inspected:
		return s.call("int", p.text+".Int()")
	case p.Type == types.Typ[types.Int]:
		return p.text
	}
	return s.call("int", p.text)
}

// Memory spells m as the runtime's Memory. It also returns a value from which the runtime can tell m's type.
func (s *Speller) Memory(m depend.Memory, subscriber Subscriber) (memory, like string) {
	p := s.Place(m.Place, subscriber)
	if m.PastLen {
		p = s.toCapacity(p)
	}
	switch {
	case p.inspected && m.Elements:
		return fmt.Sprintf("%s(%s, %s)", s.Names.Runtime("Inspected"), p.text, s.Names.Builtin("true")), p.text
	case p.inspected:
		return fmt.Sprintf("%s(%s, %s)", s.Names.Runtime("Inspected"), p.text, s.Names.Builtin("false")), p.text + ".Addr()"
	case !m.Elements:
		return s.Names.Runtime("Variable") + "(" + p.Address() + ")", p.Address()
	case nest.IsArray(p.Type):
		p.text += "[:]"
	}
	return s.Names.Runtime("Elements") + "(" + p.text + ")", p.text
}
