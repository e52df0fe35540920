package nestgen

// drawScan draws what would be a reduction of a scalar, and stores its running value before the update, after it or both.
func (b *builder) drawScan() {
	t := b.usualType()
	name, m := b.outerVariable("running", t)
	to := target{name, name, t, m}
	record := func(value string) {
		out := b.newOutput(t)
		b.emit("%s = %s", b.element(out, out.own()), value)
	}
	update := func() {
		switch roll := b.IntN(100); {
		case roll < 20 && !t.isFloat():
			b.drawBitwise(to)
		case roll < 45:
			b.drawExtreme(to)
		case roll < 55:
			b.drawProduct(to)
		default:
			b.drawSum(to)
		}
	}
	exclusive, before := b.chance(60), b.fresh("before")
	if exclusive {
		b.emit("%s := %s", before, name)
	}
	b.scanning = true
	if b.maybe(Branches, 30) {
		b.when(b.condition(), update)
	} else {
		update()
	}
	b.scanning = false
	if exclusive {
		record(before)
	}
	if !exclusive || b.chance(30) {
		record(name)
	}
}
