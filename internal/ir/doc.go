// Package ir is the typed form of a loop nest in the numeric subset, from which
// vector and device code are made. It holds data only: package lower builds it,
// package passes improves it, and the code generators read it.
//
// A Nest is the body of one counted loop whose iterations are independent. For
//
//	for j := 1; j < n; j++ {
//		if d := abs(a[i][j]); d > limit {
//			continue
//		}
//		sum += a[i][j]
//	}
//
// it prints as
//
//	for j int64 from j.start by 1
//	reduce sum float32 by add
//	b1: {
//		var x float32 = a[i][j]
//		var d float32 = abs(x)
//		if (d > limit) {
//			exit b1
//		}
//		sum <- a[i][j]
//	}
//
// Much of Go is gone by then. Types are structural and type parameters are bound,
// so a generic loop has one Nest for each instance. Calls are inlined, so an
// expression has no effect but to panic, and may be shared or evaluated twice.
// Every break, continue and return is an Exit from an enclosing Block, and a switch
// is a chain of Ifs. Indirections and conversions are explicit.
//
// Every operation means what it means in Go on a 64-bit machine: integers wrap,
// indices are checked, and each floating-point operation rounds once.
package ir
