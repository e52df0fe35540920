package runtime

import (
	"fmt"
	"math"
	"reflect"
)

// maxCompareDepth ends the comparison of data that links to itself.
const maxCompareDepth = 6

// firstDifference finds where two values of one type differ. It looks through pointers, since each
// run allocates anew, and compares floats by their bits, but for those of NaNs.
func firstDifference(a, b reflect.Value, depth int) (path string, x, y any, differ bool) {
	switch a.Kind() {
	case reflect.Float32, reflect.Float64:
		return "", a, b, !sameFloat(a.Float(), b.Float())
	case reflect.Complex64, reflect.Complex128:
		return "", a, b, !sameFloat(real(a.Complex()), real(b.Complex())) || !sameFloat(imag(a.Complex()), imag(b.Complex()))
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return "", a, b, a.IsZero() != b.IsZero()
	case reflect.Map:
		return " (its length)", a.Len(), b.Len(), a.Len() != b.Len()
	case reflect.Pointer, reflect.Interface:
		if a.IsNil() || b.IsNil() || a.Elem().Type() != b.Elem().Type() {
			return "", a, b, !a.IsNil() || !b.IsNil()
		}
		if depth < maxCompareDepth && (a.Kind() == reflect.Interface || a.Pointer() != b.Pointer()) {
			return firstDifference(a.Elem(), b.Elem(), depth+1)
		}
	case reflect.Struct:
		for i := range a.NumField() {
			if path, x, y, differ = firstDifference(a.Field(i), b.Field(i), depth); differ {
				return "." + a.Type().Field(i).Name + path, x, y, true
			}
		}
	case reflect.Slice, reflect.Array:
		if a.Len() != b.Len() {
			return " (its length)", a.Len(), b.Len(), true
		}
		for i := 0; i < a.Len() && depth < maxCompareDepth; i++ {
			if path, x, y, differ = firstDifference(a.Index(i), b.Index(i), depth+1); differ {
				return fmt.Sprintf("[%d]%s", i, path), x, y, true
			}
		}
	default:
		return "", a, b, !a.Equal(b)
	}
	return "", nil, nil, false
}

func sameFloat(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}
