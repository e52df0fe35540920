//go:generate go tool gopar

// Package sparse stores sparse matrices and solves linear systems with them.
//
// [NewCSR] and [NewCOO] assemble a matrix from entries in any order, and
// [Convert] changes its [Format]. [CG] solves symmetric positive definite
// systems and [BiCGSTAB] general ones. Both take any [Operator], so the matrix
// need not be stored, any preconditioner, such as [NewDiagonal], and a monitor.
// [Dirichlet] imposes known values on some of the unknowns.
//
// The package is plain Go with gopar's directives, in library mode: an importer
// gets threads and vector instructions from a plain "go build", a GPU from the
// tags of that target, and the sequential source from "-tags gopar_seq". On a
// GPU a solve uploads the matrix once, and only scalars cross in an iteration.
//
// Rows and columns count from 0, except in the text of errors, which counts
// from 1 as files do. Indices are int32, since a product's speed is that of
// reading the matrix.
package sparse
