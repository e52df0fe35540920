//go:build !gopar

package rejected

func unknownDirective(u []int) {
	// want +1 `paralel`
	//par:paralel
	for p := range u {
		u[p]++
	}
}

func spaceBeforeDirective(u []int) {
	// want +1 `//par:parallel`
	// par:parallel
	for p := range u {
		u[p]++
	}
}

func unknownClause(u []int) {
	// want +1 `nowait`
	//par:parallel nowait
	for p := range u {
		u[p]++
	}
}

func unknownOperator(u []int) (total int) {
	// want +1 `average`
	//par:reduction average(total)
	for range u {
	}
	return total
}

func unknownVariable(u []int) {
	// want +1 `scratch`
	//par:parallel private(scratch)
	for p := range u {
		u[p]++
	}
}

func unknownSchedule(u []int) {
	// want +1 `eager` `dynamic`
	//par:parallel schedule(eager)
	for p := range u {
		u[p]++
	}
}

func conditionIsNoBoolean(u []int) {
	// want +1 `bool`
	//par:parallel if(len(u))
	for p := range u {
		u[p]++
	}
}

func aboveAnAssignment(u []int) {
	// want +1 `parallel.*\b(for|loop)\b`
	//par:parallel
	u[0] = 1
}

func regionAboveAnIf(u []int) {
	// want +1 `region`
	//par:region
	if len(u) > 0 {
		u[0] = 1
	}
}
