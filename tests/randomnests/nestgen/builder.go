package nestgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
)

// A builder draws one nest.
type builder struct {
	*rand.Rand
	profile *Profile
	hazard  *Hazard
	kernel  kernel

	main     elemType
	loops    []*loop // all of them, outermost first
	open     []*loop // those around the statement being drawn
	block    *lines  // where that statement goes
	locals   []value // in scope there
	unused   []value // locals that Go will refuse unless something reads them
	buffers  []*buffer
	inputs   []*array
	outputs  []*array
	serial   int
	scanning bool // the update being drawn is that of a scan
	hasChain bool // an inner loop carries a dependence

	innermost func()  // draws the innermost body
	leaves    []value // if any, all that expressions are made of

	accumulator value         // what the innermost loop folds into, if anything
	faults      [rounds][]int // the indices of the annotated loop that panic or cancel
}

// A value is an expression that is not a constant, with its type.
type value struct {
	text string
	typ  elemType
}

// lines is Go source, which is indented later.
type lines []string

func (l *lines) add(format string, args ...any) { *l = append(*l, fmt.Sprintf(format, args...)) }

func (b *builder) emit(format string, args ...any) { b.block.add(format, args...) }

func (b *builder) chance(percent int) bool { return b.IntN(100) < percent }

func (b *builder) between(low, high int) int { return low + b.IntN(high-low+1) }

func (b *builder) has(f Features) bool { return (b.profile.Features|b.profile.Favoured)&f == f }

// maybe is a chance that only profiles with the feature get.
func (b *builder) maybe(f Features, percent int) bool {
	if b.profile.Favoured&f != 0 {
		percent = min(3*percent, max(percent, 60))
	}
	return b.has(f) && b.chance(percent)
}

// stopsEarly reports whether the loop will panic or be cancelled.
func (b *builder) stopsEarly() bool { return b.hazard != nil && b.hazard.Effect != Dependence }

func (b *builder) fresh(prefix string) string {
	b.serial++
	return prefix + strconv.Itoa(b.serial)
}

func (b *builder) innermostOpen() *loop { return b.open[len(b.open)-1] }

// scoped forgets the locals that draw declares.
func (b *builder) scoped(draw func()) {
	locals := slices.Clone(b.locals)
	draw()
	b.locals = locals
}

// declare brings a variable into scope, and sees to it that it is read.
func (b *builder) declare(name string, t elemType) {
	b.locals = append(b.locals, value{name, t})
	b.unused = append(b.unused, value{name, t})
}

func (b *builder) build() {
	b.chooseMainType()
	b.kernel.loops = []*annotatedLoop{{}}
	b.block = &b.kernel.before
	if b.profile.build != nil {
		b.profile.build(b)
		return
	}
	b.chooseLoops()
	b.innermost = b.drawInnermostBody
	b.drawLoop(b.loops[0])
	b.drawClauses()
	b.finishLoop()
}

// finishLoop makes the loops that were drawn the kernel's last annotated one.
func (b *builder) finishLoop() {
	b.kernel.last().loop = b.loops[0]
	b.excuseLateIterations()
}

// drawLoop draws l's header and body, with the loops inside.
func (b *builder) drawLoop(l *loop) {
	outside := b.block
	b.scoped(func() {
		b.drawHeader(l)
		b.open, b.block = append(b.open, l), &l.body
		if l.depth == 0 {
			b.drawPrivates()
			if b.hazard != nil && b.hazard.outermost {
				b.hazard.plant(b)
			}
		}
		if l.depth+1 < len(b.loops) {
			b.drawOuterBody(b.loops[l.depth+1])
		} else {
			b.innermost()
		}
	})
	b.open, b.block = b.open[:l.depth], outside
}

func (b *builder) drawClauses() {
	if depth := b.collapsibleDepth(); depth > 1 && b.chance(30) {
		b.addClause("collapse(%d)", b.between(2, depth))
	}
	if b.chance(25) {
		chunk := pick(b.Rand, "", "", ", 1", ", 3", ", 64")
		b.addClause("schedule(%s%s)", pick(b.Rand, "static", "dynamic", "guided"), chunk)
	}
	if b.chance(8) {
		b.addClause("if(n > %d)", pick(b.Rand, 1, 4, 16))
	}
}

// addClause puts a clause on the parallel line, or on a line of its own.
func (b *builder) addClause(format string, args ...any) {
	if b.chance(60) {
		b.kernel.last().clauses.add(format, args...)
	} else {
		b.kernel.last().directives.add("//par:"+format, args...)
	}
}

// collapsibleDepth counts the outer loops that are rectangular, perfectly
// nested and independent.
func (b *builder) collapsibleDepth() int {
	if b.hasChain || b.hazard != nil && (b.hazard.outermost || b.hazard.Effect == Dependence) {
		return 1
	}
	for _, l := range b.loops {
		if !l.plain {
			return l.depth
		}
		if !l.perfect {
			return l.depth + 1
		}
	}
	return len(b.loops)
}
