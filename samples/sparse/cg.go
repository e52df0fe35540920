package sparse

import "errors"

// CG solves a·x = b by conjugate gradients.
func CG(a Operator, b []float64, options Options) (*Result, error) { return nil, errors.ErrUnsupported }

// BiCGSTAB solves a·x = b by stabilised biconjugate gradients.
func BiCGSTAB(a Operator, b []float64, options Options) (*Result, error) { return nil, errors.ErrUnsupported }
