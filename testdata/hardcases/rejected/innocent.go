package rejected

// Nothing is wrong here, yet the errors in other files must keep this one from
// getting a twin, or the build constraint that it lacks.
func innocent(u []int) {
	//par:parallel
	for p := range u {
		u[p]++
	}
}
