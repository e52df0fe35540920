package goroutine

// launch writes the attempt to run the loop on a device, and returns the variable that says whether it ran there.
// If it did not, the host is current for all that the loop reads and writes.
func (r *renderer) launch(out *code, _ *counting, _ string) (launched string) {
	launched = r.names.Fresh("launched")
	out.line("%s := %s", launched, r.names.Builtin("false"))
	return launched
}
