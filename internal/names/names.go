// Package names invents the identifiers of generated code, so that none clashes with the user's.
package names

import (
	"maps"
	"strconv"
	"strings"
	"unicode"
)

// Import paths of the packages that generated code calls.
const (
	RuntimePath = "github.com/gopar/gopar/runtime"
	BuiltinPath = RuntimePath + "/builtin"
)

// Scope hands out names that are free in a package.
type Scope struct {
	used     map[string]bool // every identifier in the package's files; shared, never changed
	shadowed map[string]bool // predeclared names that the package declares anew
	taken    map[string]bool
	parent   *Scope
	imports  map[string]string
}

// NewScope returns the scope of a package whose files, for any platform, mention
// the identifiers in used and declare the predeclared names in shadowed.
func NewScope(used, shadowed map[string]bool) *Scope {
	s := &Scope{used: used, shadowed: shadowed, taken: map[string]bool{}}
	s.imports = map[string]string{RuntimePath: s.free("gopar"), BuiltinPath: s.free("goparBuiltin")}
	return s
}

// Nested returns a scope for local names, which avoids the names that s has handed out.
func (s *Scope) Nested() *Scope {
	return &Scope{used: s.used, shadowed: s.shadowed, taken: map[string]bool{}, parent: s, imports: s.imports}
}

// Fresh returns an unused name made of the words in hint: "st.sum" gives goparStSum.
func (s *Scope) Fresh(hint string) string {
	hint = strings.TrimPrefix(hint, "gopar") // a hint may be another invented name
	var name strings.Builder
	name.WriteString("gopar")
	for _, word := range strings.FieldsFunc(hint, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		name.WriteString(string(letters))
	}
	return s.free(name.String())
}

func (s *Scope) free(base string) string {
	name := base
	for n := 2; s.isTaken(name); n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	s.taken[name] = true
	return name
}

func (s *Scope) isTaken(name string) bool {
	for scope := s; scope != nil; scope = scope.parent {
		if scope.taken[name] {
			return true
		}
	}
	return s.used[name]
}

// Imports maps the path of each package that generated code may mention to its local name.
func (s *Scope) Imports() map[string]string { return maps.Clone(s.imports) }

// Runtime returns the qualified name of a member of gopar's runtime.
func (s *Scope) Runtime(member string) string { return s.imports[RuntimePath] + "." + member }

// Builtin spells a predeclared identifier that package builtin covers, such as int, len or true.
func (s *Scope) Builtin(name string) string {
	if !s.shadowed[name] {
		return name
	}
	return s.imports[BuiltinPath] + "." + strings.ToUpper(name[:1]) + name[1:]
}

// NotNil spells the condition that a pointer is not nil.
func (s *Scope) NotNil(pointer string) string {
	if !s.shadowed["nil"] {
		return pointer + " != nil"
	}
	return "!" + s.imports[BuiltinPath] + ".IsNil(" + pointer + ")"
}
