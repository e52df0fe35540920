// Package randomnests compares the sequential and the translated build of
// random loop nests, which package nestgen draws from a seed.
//
// A nest with a planted dependence must be rejected or give the sequential
// result. Any other nest must be accepted and give the sequential result.
// Falling back is no pass: the trace must show a set share of each profile's
// clean nests on the path under test, such as vectors, tiles or fused loops.
//
//	go test ./tests/randomnests                     # the usual few hundred
//	go test ./tests/randomnests -run RandomNests -v -timeout 0 -seed 7 -nests 20000
//	go test ./tests/randomnests -run RandomNests -v -seed 7 -nest 1234 -keep
//	go test ./tests/randomnests -run RandomNests -v -profiles product -nests 200
//
// To try a CPU that is only at hand elsewhere, -bundle DIR writes each batch as
// a static translated program, beside the output that it must print under any
// GOPAR_ settings:
//
//	GOPAR_SPLIT=always ./nests0 | cmp - nests0.expected
//
// A backend joins by adding to the configurations in paths_test.go, and a pass
// by adding a path there and a profile in nestgen.
package randomnests
