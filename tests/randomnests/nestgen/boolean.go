package nestgen

import (
	"reflect"

	"github.com/gopar/gopar/tests/randomnests/probe"
)

// newFlags adds an array of booleans over the open loops.
func (b *builder) newFlags(prefix string) *array {
	a := b.newArray(prefix, basic(reflect.Bool), b.plainShape())
	a.buffer.update(func(_ int, m *probe.Buffer) { m.Fill, m.Limit = probe.Indices, 2 })
	return a
}

// flagCondition spells a condition that reads a boolean.
func (b *builder) flagCondition() string {
	a := b.newFlags("mask")
	flag := b.element(a, a.own())
	switch b.IntN(4) {
	case 0:
		return "!" + flag
	case 1:
		return "(" + flag + " " + pick(b.Rand, "==", "!=", "&&", "||") + " (" + b.comparison(b.usualType()) + "))"
	default:
		return flag
	}
}

func (b *builder) drawFlagStore() {
	a := b.newFlags("marks")
	b.outputs = append(b.outputs, a)
	element := b.element(a, a.own())
	if b.chance(30) {
		b.emit("if %s {\n%s = %s\n}", bare(b.condition()), element, pick(b.Rand, "true", "false", "!"+element))
	} else {
		b.emit("%s = %s", element, bare(b.condition()))
	}
}
