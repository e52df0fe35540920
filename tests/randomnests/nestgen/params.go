package nestgen

import (
	"github.com/gopar/gopar/tests/randomnests/probe"
)

// A param is a parameter of the kernel. Its argument is worked out last,
// because a hazard may still move or reshape an array.
type param struct {
	name, typ string
	arg       func(round int) probe.Arg
}

// A buffer is a probe.Buffer in each round. It grows to hold its views.
type buffer struct {
	number int
	rounds [rounds]probe.Buffer
}

func (m *buffer) update(change func(round int, b *probe.Buffer)) {
	for round := range m.rounds {
		change(round, &m.rounds[round])
	}
}

func (m *buffer) setFill(fill probe.Fill) {
	m.update(func(_ int, b *probe.Buffer) { b.Fill = fill })
}

func (m *buffer) markOrderSensitive() {
	m.update(func(_ int, b *probe.Buffer) { b.OrderSensitive = true })
}

func (m *buffer) markBinned() {
	m.update(func(_ int, b *probe.Buffer) { b.Binned = true })
}

// view reserves a span of the buffer.
func (m *buffer) view(round int, span probe.Span) *probe.View {
	b := &m.rounds[round]
	b.Len = max(b.Len, span.To+probe.Padding)
	return &probe.View{Buffer: m.number, Start: span.From}
}

func (b *builder) newBuffer(name string, t elemType) *buffer {
	m := &buffer{number: len(b.buffers)}
	for round := range m.rounds {
		fill := pick(b.Rand, probe.Ordinary, probe.Ordinary, probe.Special, probe.Special, probe.Small)
		m.rounds[round] = probe.Buffer{Name: name, Kind: t.kind, Len: probe.Padding, Fill: fill, Seed: b.Uint64()}
	}
	b.buffers = append(b.buffers, m)
	return m
}

func (b *builder) addParam(name, typ string, arg func(round int) probe.Arg) {
	b.kernel.params = append(b.kernel.params, param{name, typ, arg})
}

func (b *builder) intParam(name string, value func(round int) int) {
	b.addParam(name, "int", func(round int) probe.Arg { return probe.Arg{Int: value(round)} })
}

// smallParam adds a parameter that holds or points to a few scalars at the given position.
func (b *builder) smallParam(name, typ string, m *buffer, at perRound) {
	b.addParam(name, typ, func(round int) probe.Arg {
		return probe.Arg{View: m.view(round, probe.Span{From: at[round], To: at[round] + binCount})}
	})
}

// scalarParam adds a parameter that is one number.
func (b *builder) scalarParam(t elemType) value {
	name := b.fresh("c")
	b.smallParam(name, t.name, b.newBuffer(name, t), always(0))
	return value{name, t}
}

// cell adds a parameter through which a variable's final value gets out.
func (b *builder) cell(variable string, t elemType) *buffer {
	m := b.newBuffer(variable, t)
	b.smallParam(variable+"Cell", "*"+t.name, m, always(0))
	return m
}

// outerVariable declares a scalar before the nest, and reports its final value.
func (b *builder) outerVariable(prefix string, t elemType) (string, *buffer) {
	return b.outerCopy(prefix, t.name, t)
}

// outerCopy is outerVariable for a type that is made of a few scalars.
func (b *builder) outerCopy(prefix, typ string, scalar elemType) (string, *buffer) {
	name := b.fresh(prefix)
	m := b.newBuffer(name, scalar)
	b.smallParam(name+"Cell", "*"+typ, m, always(0))
	b.kernel.before.add("%s := *%[1]sCell", name)
	b.kernel.after.add("*%sCell = %[1]s", name)
	return name, m
}

// reportInt reports the final value of a counter or an offset.
func (b *builder) reportInt(name string) {
	b.kernel.after.add("*%sCell = %[1]s", name)
	b.cell(name, intType).markOrderSensitive()
}

func (b *builder) trial(id probe.TrialID) probe.Trial {
	t := probe.Trial{ID: id}
	for _, p := range b.kernel.params {
		t.Args = append(t.Args, p.arg(id.Round))
	}
	for _, m := range b.buffers {
		t.Buffers = append(t.Buffers, m.rounds[id.Round])
	}
	return t
}
