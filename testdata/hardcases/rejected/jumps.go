//go:build !gopar

package rejected

func breaks(u []int) {
	//par:parallel
	for p := range u {
		if u[p] < 0 {
			break // want `break.*cancel`
		}
	}
}

func breaksFromSwitch(u []int) {
scan:
	//par:parallel
	for p := range u {
		switch u[p] {
		case 0:
			break scan // want `break.*cancel`
		}
	}
}

func returns(u []int) int {
	//par:parallel
	for p := range u {
		for q := range 3 {
			if u[p] == q {
				return p // want `return.*cancel`
			}
		}
	}
	return -1
}

func jumpsOut(u []int) {
	//par:parallel
	for p := range u {
		if u[p] < 0 {
			goto done // want `goto`
		}
	}
done:
}

func continuesOuterLoop(m [][]int) {
rows:
	for _, row := range m {
		//par:parallel
		for q := range row {
			if row[q] < 0 {
				continue rows // want `continue`
			}
		}
	}
}

func defers(u []int) {
	//par:parallel
	for range u {
		defer func() {}() // want `defer`
	}
}

func defersUnderCancel(u []int) {
	//par:parallel cancel
	for p := range u {
		if u[p] < 0 {
			defer func() {}() // want `defer`
		}
	}
}
