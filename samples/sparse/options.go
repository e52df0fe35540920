package sparse

// The defaults of [Options].
const (
	DefaultTolerance     = 1e-6
	DefaultMaxIterations = 50000
)

// Options steer a solver. Start from [DefaultOptions]: a zero is taken as it is.
type Options struct {
	// Tolerance ends the solve once ‖b−A·x‖ ≤ Tolerance·‖b‖.
	Tolerance float64
	// MaxIterations is the cap on iterations.
	MaxIterations int
	// Preconditioner, if not nil, approximates the inverse of the matrix. For
	// CG it should be symmetric and positive definite.
	Preconditioner Operator
	// Monitor, if not nil, is called after each iteration, counted from 1, with
	// the method's estimate of ‖b−A·x‖/‖b‖. It returns whether to go on.
	Monitor func(iteration int, residual float64) bool
}

// DefaultOptions returns the default tolerance and cap, without a preconditioner or a monitor.
func DefaultOptions() Options {
	return Options{Tolerance: DefaultTolerance, MaxIterations: DefaultMaxIterations}
}

// A Result is what a solver found, whether or not it converged.
type Result struct {
	X          []float64 // the solution, or the best that the solver saw
	R          []float64 // b − A·X, recomputed
	Residual   float64   // ‖R‖/‖b‖, or 0 if b is zero
	Iterations int
	Stop       Stop
}

// Converged reports whether Residual is within the tolerance.
func (r *Result) Converged() bool { return r.Stop == Converged }

// A Stop says why a solver ended.
type Stop int

// The reasons to end.
const (
	Converged   Stop = iota // the recomputed residual is within the tolerance
	Cap                     // the iterations reached MaxIterations
	Stagnation              // rounding keeps the residual above the tolerance
	Breakdown               // the method would divide by zero, or overflowed
	Interrupted             // the monitor returned false
)

// String returns the reason as a clause for a message.
func (s Stop) String() string {
	switch s {
	case Converged:
		return "converged"
	case Cap:
		return "reached the cap on iterations"
	case Stagnation:
		return "stagnation: rounding keeps the residual above the tolerance"
	case Breakdown:
		return "breakdown: the method would divide by zero or overflow, as on a singular or indefinite matrix"
	case Interrupted:
		return "interrupted by the monitor"
	}
	return "unknown reason"
}

func checkSystem(a Operator, lenB int) error {
	rows, cols := a.Dims()
	if rows != cols {
		return &NotSquareError{Rows: rows, Cols: cols}
	}
	if lenB != rows {
		return &LengthError{Len: lenB, Rows: rows}
	}
	return nil
}

func checkProblem(a Operator, b []float64, options Options) error {
	if err := checkSystem(a, len(b)); err != nil {
		return err
	}
	if m := options.Preconditioner; m != nil {
		if rows, cols := m.Dims(); rows != len(b) || cols != len(b) {
			return invalidf("the preconditioner is %d × %d, but the matrix has %d rows", rows, cols, len(b))
		}
	}
	if !finite(options.Tolerance) || options.Tolerance < 0 || options.MaxIterations < 0 {
		return invalidf("the tolerance %g and the cap %d must be finite and not negative", options.Tolerance, options.MaxIterations)
	}
	for i, v := range b {
		if !finite(v) {
			return invalidf("row %d of the right side is %g", i+1, v)
		}
	}
	return nil
}
