package probe

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"unsafe"
)

// CompareAll runs every loop with and without its kernel on equal arguments, of every length and
// style. Results, memory and panics must be the same, and the kernel must have done all the work.
func CompareAll(lengths []int) (runs, failures int) {
	debug.SetPanicOnFault(true)
	plain, vector := newMaker(), newMaker()
	for _, l := range loops {
		if difference := l.compare(lengths, plain, vector, &runs); difference != "" {
			fmt.Printf("%s: %s\n", l.name, difference)
			failures++
		}
	}
	return runs, failures
}

func (l loop) compare(lengths []int, plain, vector *maker, runs *int) string {
	everRan := false
	for _, n := range lengths {
		for style := range styles {
			if n > 1000 && style != ordinary {
				continue
			}
			*runs++
			want, wantPanic := l.run(false, plain.reset(n, style))
			got, gotPanic := l.run(true, vector.reset(n, style))
			where := fmt.Sprintf("length %d, style %d: ", n, style)
			if gotPanic != wantPanic {
				return where + fmt.Sprintf("the panic is %q, not %q", gotPanic, wantPanic)
			}
			for i := range want {
				if difference := differ(got[i], want[i]); difference != "" {
					return where + fmt.Sprintf("value %d%s", i, difference)
				}
			}
			if !l.declines && style != ragged && Count > 1 && Count-Done > l.mayLeave() {
				return where + fmt.Sprintf("the kernel ran %d of %d iterations", Done, Count)
			}
			everRan = everRan || Done > 0
		}
	}
	if !everRan {
		return "the kernel never ran"
	}
	return ""
}

// mayLeave returns the iterations that a kernel may leave to Go: those of package memory have no tail.
func (l loop) mayLeave() int {
	if strings.Contains(runtime.FuncForPC(l.function.Pointer()).Name(), "driver/memory.") {
		return maxLanes - 1
	}
	return 0
}

const maxLanes = 16

// run returns the arguments and then the results.
func (l loop) run(useKernels bool, m *maker) (values []reflect.Value, panicked string) {
	for param := range l.function.Type().Ins() {
		values = append(values, reflect.New(param).Elem())
		m.fill(values[len(values)-1])
	}
	defer func() {
		if value := recover(); value != nil {
			panicked = fmt.Sprint(value)
		}
	}()
	UseKernels, Done, Count = useKernels, 0, 0
	return append(values, l.function.Call(values)...), ""
}

func bytesOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}

// differ describes the first difference in bits. All NaNs are alike.
func differ(got, want reflect.Value) string {
	switch kind := got.Kind(); kind {
	case reflect.Pointer:
		if !got.IsNil() {
			return differ(got.Elem(), want.Elem())
		}
	case reflect.Struct:
		for i := range got.NumField() {
			if difference := differ(got.Field(i), want.Field(i)); difference != "" {
				return "." + got.Type().Field(i).Name + difference
			}
		}
	case reflect.Slice, reflect.Array:
		if kind == reflect.Slice && bytes.Equal(bytesOf(got), bytesOf(want)) {
			break
		}
		for i := range got.Len() {
			if difference := differ(got.Index(i), want.Index(i)); difference != "" {
				return fmt.Sprintf("[%d]%s", i, difference)
			}
		}
	case reflect.Float32, reflect.Float64:
		if x, y := got.Float(), want.Float(); math.Float64bits(x) != math.Float64bits(y) && (x == x || y == y) {
			return fmt.Sprintf(" is %v, not %v", x, y)
		}
	default:
		if !got.Equal(want) {
			return fmt.Sprintf(" is %v, not %v", got, want)
		}
	}
	return ""
}
