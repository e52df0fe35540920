package cuda

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/gopar/gopar/internal/ir"
)

// namer gives the user's names a form that is neither a keyword nor a macro: each ends in one underscore.
// The printer's own names have none, or continue one of these with a word in lower case.
type namer map[string]bool

func (taken namer) fresh(hint string) string {
	base := strings.Trim(ascii(hint), "_")
	if base == "" || unicode.IsDigit(rune(base[0])) {
		base = "v" + base
	}
	name := base + "_"
	for n := 2; taken[name]; n++ {
		name = base + strconv.Itoa(n) + "_"
	}
	taken[name] = true
	return name
}

// ascii spells text with the characters that C allows in a name.
func ascii(text string) string {
	var spelled strings.Builder
	for _, r := range text {
		switch {
		case r > unicode.MaxASCII:
			fmt.Fprintf(&spelled, "u%04x", r)
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			spelled.WriteRune(r)
		default:
			spelled.WriteByte('_')
		}
	}
	return spelled.String()
}

func title(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// typeTable declares the C types of one program. Their natural layout is Go's on a 64-bit machine.
type typeTable struct {
	declarations strings.Builder
	names        map[string]string // by definition
	structs      int
	usesFloat    map[ir.Kind]bool
}

func (t *typeTable) scalar(k ir.Kind) string {
	switch {
	case k == ir.Opaque: // a field that nothing uses, of a struct that only a thread has
		return "u8"
	case k.IsFloat():
		t.usesFloat[k] = true
		return "f" + strconv.Itoa(k.Width())
	}
	return "u" + strconv.Itoa(k.Width())
}

// name returns the C type for of. Local says that a pointer or a slice leads to a thread's own variable.
func (t *typeTable) name(of *ir.Type, local bool) string {
	space, prefix := "GLOBAL ", ""
	if local {
		space, prefix = "", "Local"
	}
	switch {
	case of.Kind == ir.Array:
		elem := t.name(of.Elem, false)
		return t.declare(fmt.Sprintf("Array%d%s", of.Len, title(elem)), fmt.Sprintf("struct { %s at[%d]; }", elem, of.Len))
	case of.Kind == ir.Struct:
		var fields string
		for i, member := range memberNames(of) {
			fields += t.name(of.Members[i].Type, false) + " " + member + "; "
		}
		if t.names["struct { "+fields+"}"] == "" {
			t.structs++
		}
		return t.declare("Struct"+strconv.Itoa(t.structs), "struct { "+fields+"}")
	case of.Kind == ir.Pointer:
		elem := t.name(of.Elem, false)
		return t.declare(prefix+"Pointer"+title(elem), space+elem+" *")
	case isGrid(of):
		return "Grid"
	case of.Kind == ir.Slice:
		elem := t.name(of.Elem, false)
		return t.declare(prefix+"Slice"+title(elem), fmt.Sprintf("struct { %s%s *at; u64 len, cap; }", space, elem))
	}
	return t.scalar(of.Kind)
}

func (t *typeTable) declare(name, definition string) string {
	if t.names[definition] == "" {
		t.names[definition] = name
		fmt.Fprintf(&t.declarations, "typedef %s %s;\n", definition, name)
	}
	return t.names[definition]
}

// rowFunction returns the function that finds a row of the given type in a grid.
func (t *typeTable) rowFunction(row *ir.Type) string {
	if isGrid(row) {
		return "plane"
	}
	slice, elem := t.name(row, false), t.name(row.Elem, false)
	name := "row" + title(elem)
	if t.names[name] == "" {
		t.names[name] = name
		fmt.Fprintf(&t.declarations, `DEVICE %s %s(Grid g, u64 i) {
	const Grid found = plane(g, i);
	%[1]s row = {(GLOBAL %[3]s *)(g.buffer + (i64)found.at), found.len, found.len};
	return row;
}
`, slice, name, elem)
	}
	return name
}

func isGrid(t *ir.Type) bool { return t.Kind == ir.Slice && t.Elem.Kind == ir.Slice }

func memberNames(t *ir.Type) []string {
	taken, names := namer{}, make([]string, len(t.Members))
	for i, member := range t.Members {
		names[i] = taken.fresh(member.Name)
	}
	return names
}
