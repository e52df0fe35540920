package sym

// An Importer restates the polynomials of one Table in another, so that those of two analyses can be compared.
type Importer struct {
	Into *Table
	// Atoms holds what each atom has become. The caller may enter some beforehand.
	Atoms map[*Atom]Poly
	// RefKey returns the key under which Into interns an atom with a's Ref.
	RefKey func(a *Atom) string
}

// Poly restates p.
func (im *Importer) Poly(p Poly) Poly { return p.Substitute(im.atom) }

func (im *Importer) polys(list []Poly) []Poly {
	var restated []Poly
	for _, p := range list {
		restated = append(restated, im.Poly(p))
	}
	return restated
}

func (im *Importer) atom(a *Atom) Poly {
	if restated, ok := im.Atoms[a]; ok {
		return restated
	}
	like := Atom{Kind: a.Kind, Ref: a.Ref, Args: im.polys(a.Args), Lo: im.polys(a.Lo), Hi: im.polys(a.Hi), Provided: im.polys(a.Provided), nonNegative: a.nonNegative}
	if a.Kind == Unknown || a.Kind == Counter {
		im.Atoms[a] = im.Into.add(&like).Poly()
	} else {
		im.Atoms[a] = im.Into.Intern(like, im.RefKey(a))
	}
	return im.Atoms[a]
}
