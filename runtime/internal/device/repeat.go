package device

// A repetition is the launches of a kernel that runs in phases.
type repetition struct {
	// times is 0 for a kernel that is started once. The argument arg counts the phases.
	times, arg int
	// time estimates how long the phases take, however much of the device is idle meanwhile.
	time nanoseconds
}

const (
	// stepTime is that of a barrier and of the loads that follow it, and threadSpeed one thread's operations in a nanosecond.
	stepTime    = 400
	threadSpeed = 0.2
)

// Repeat makes Run start the kernel so many times, and adds an argument that counts them from 0.
// The launches make so many steps, one after the other, in each of which a thread runs one of the loop's points.
func (l *Launch) Repeat(times, steps int, points float64) {
	time := launchTime*float64(times-1) + float64(steps)*(stepTime+l.loop.Work/points/threadSpeed)
	l.repetition, l.args = repetition{times: times, arg: len(l.args), time: time}, append(l.args, 0)
}

// startLaterPhases follows the first start of the kernel.
func (l *Launch) startLaterPhases() error {
	for phase := 1; phase < l.repetition.times; phase++ {
		l.args[l.repetition.arg] = uint64(phase)
		if err := l.session.engine.device.Launch(l.steps[l.main].handle, l.steps[l.main].shape, l.args); err != nil {
			return err
		}
	}
	return nil
}
