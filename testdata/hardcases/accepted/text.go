//go:build !gopar

package main

import (
	"fmt"
	"path/filepath"
	"runtime"
)

// The text around a loop. The test gives this file CRLF line ends and a byte order mark.

func init() {
	register(nonASCIINames, directivesThatAreText, rawStringInBody, statementsOnOneLine, positionsSurvive, warningAfterWideText)
}

func nonASCIINames(n int) any {
	温度, größte, Δ := floats[float32](n), float32(0), float32(0.25)
	//par:reduction max(größte)
	for ι := range 温度 { // runs: vector
		温度[ι] += Δ
		größte = max(größte, 温度[ι])
	}
	return all(温度, größte)
}

func directivesThatAreText(n int) any {
	u, text := ints[int](n), `
//par:parallel
//par:nonsense`
	for p := 1; p < n; p++ {
		u[p] += u[p-1]
	}
	/*
		//par:parallel
	*/
	for p := 1; p < n; p++ {
		u[p] += u[p-1] + len("//par:parallel")
	}
	return all(u, text)
}

func rawStringInBody(n int) any {
	u := make([]string, n)
	//par:parallel
	for p := range u { // runs: cpu
		/* a brace in a comment } */
		u[p] = `one {
	two %d
//line elsewhere.go:1
three`[p%30:] // and another }
	}
	return u
}

func statementsOnOneLine(n int) any {
	u := make([]int, n)
	//par:parallel
	for p := 0; p < n; p++ { // runs: cpu
		u[p] = func() int { e := p; e *= 2; return e }()
	}
	return u
}

// CallerPosition reports where it was called from.
func CallerPosition() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprint(filepath.Base(file), ":", line)
}

func positionsSurvive(n int) any {
	before, inside := CallerPosition(), make([]string, min(n, 40))
	//par:parallel pure(CallerPosition)
	for p := range inside { // runs: cpu
		inside[p] = CallerPosition()
		if p%2 == 0 {
			inside[p] += CallerPosition()
		}
	}
	return all(before, inside, CallerPosition())
}

func warningAfterWideText(n int) any {
	表, 順 := make([]int, n), permutation(n)
	//par:parallel
	for p := range 順 { // runs: seq; want `表\[順\[p\]\].*independent`
		表[順[p]] = p
	}
	return 表
}
