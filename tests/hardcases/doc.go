// Package hardcases tests gopar on the loop shapes that break translators like it.
// The loops are in testdata/hardcases:
//
//   - accepted is one program of small cases. It is built from the source and from the
//     twins, and each case must print the same under every configuration.
//   - rejected is one package of loops that must each get an error.
//   - behaviour is a program that fails, allocates and rests in known ways.
//
// A comment on the line of each accepted loop says where its longest runs must
// take place, according to the trace:
//
//	// runs: cpu       always in parallel form, even if one worker suffices
//	// runs: vector    likewise, and with vector instructions where the configuration has them
//	// runs: seq       always in source order
//	// runs: cpu seq   each way at least once, depending on the data
//	// runs: cpu seq?  a question mark allows a way without requiring it
//	// runs: tiled     cpu, and under GOPAR_SPLIT=always in tiles; "untiled" says the opposite, or also
//	// runs: fused     cpu, and under GOPAR_SPLIT=always with other loops; "unfused" says the opposite, or also
//	// runs: wavefront cpu, and under GOPAR_SPLIT=always as a wavefront
//	// runs: nested    as part of an enclosing loop, with no event of its own
//
// Short runs may also be "cpu" where long ones are "seq", since short data may not conflict.
//
// A comment that holds
//
//	want `regexp` `another`
//
// expects one diagnostic that matches all the expressions: an error on that line, or
// a warning anywhere in that line's loop. "want +1" speaks of the next line.
//
// On a device, each function of accepted becomes a region. Since every kernel must be compiled, only
// some cases run there, unless the test has the flag -device-cases=all. A comment that goes on with
// "; in teams", "; in one kernel" or "; in its own" says that some launch gives each iteration
// to several threads, runs the loop with its neighbours, or runs it without them.
//
// To test one case quickly, and keep the module with its twins and binaries:
//
//	go test ./tests/hardcases -v -run 'TestAccepted$/stepBySix$' -files spaces -keep
package hardcases
