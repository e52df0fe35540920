package probe

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"reflect"
	"runtime"
)

// Main runs the trials, which are in JSON, on the kernels of their nests and
// prints an Outcome in JSON on a line for each.
func Main(trialsJSON []byte, kernels map[int]any) {
	only := flag.Int("nest", -1, "run only this nest, and print the bits of every element")
	flag.Parse()
	var trials []Trial
	if err := json.Unmarshal(trialsJSON, &trials); err != nil {
		log.Fatal(err)
	}
	out := json.NewEncoder(os.Stdout) // unbuffered, so that a crash shows where it struck
	for _, trial := range trials {
		if *only >= 0 && trial.ID.Nest != *only {
			continue
		}
		if err := out.Encode(trial.run(reflect.ValueOf(kernels[trial.ID.Nest]), *only >= 0)); err != nil {
			log.Fatal(err)
		}
	}
}

func (t Trial) run(kernel reflect.Value, withBits bool) Outcome {
	memories := make([]*memory, len(t.Buffers))
	for i, b := range t.Buffers {
		memories[i] = newMemory(b)
	}
	args := make([]reflect.Value, len(t.Args))
	for i, arg := range t.Args {
		if arg.View == nil {
			args[i] = reflect.ValueOf(arg.Int)
		} else {
			args[i] = memories[arg.View.Buffer].value(kernel.Type().In(i), *arg.View)
		}
	}
	outcome := call(kernel, args)
	outcome.ID = t.ID
	for _, m := range memories {
		outcome.Memory = append(outcome.Memory, m.contents(withBits))
	}
	return outcome
}

func call(kernel reflect.Value, args []reflect.Value) (outcome Outcome) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case runtime.Error:
			outcome.Panic, outcome.RuntimeError = p.Error(), true
		default:
			outcome.Panic = fmt.Sprintf("%T %[1]v", p)
		}
	}()
	for _, result := range kernel.Call(args) {
		outcome.Returned += fmt.Sprint(result)
	}
	return outcome
}

// spareCapacity lets an index between a slice's length and capacity be tried.
const spareCapacity = 2

// value returns the t that v places in m.
func (m *memory) value(t reflect.Type, v View) reflect.Value {
	switch {
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Slice:
		return m.rows(t, v)
	case t.Kind() == reflect.Slice:
		return reflect.SliceAt(t.Elem(), m.at(v.Start), v.Extents[0]+spareCapacity).Slice(0, v.Extents[0])
	case t.Kind() == reflect.Pointer && isGrid(t.Elem()):
		grid := reflect.New(t.Elem())
		data := grid.Elem().FieldByName("Data")
		data.Set(m.value(data.Type(), v))
		grid.Elem().FieldByName("Pitch").SetInt(int64(v.Pitch))
		return grid
	case t.Kind() == reflect.Pointer:
		return reflect.NewAt(t.Elem(), m.at(v.Start))
	default:
		return reflect.NewAt(t, m.at(v.Start)).Elem()
	}
}

func isGrid(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.Field(0).Name == "Data"
}

func (m *memory) rows(t reflect.Type, v View) reflect.Value {
	rows := reflect.MakeSlice(t, v.Extents[0], v.Extents[0])
	for i := range v.Extents[0] {
		slot := i
		if len(v.Rows) > 0 {
			slot = v.Rows[i]
		}
		if slot != NilRow {
			row := View{Start: v.Start + slot*v.Strides[0], Extents: v.Extents[1:], Strides: v.Strides[1:]}
			rows.Index(i).Set(m.value(t.Elem(), row))
		}
		if length, ok := v.ShortRows[i]; ok {
			rows.Index(i).SetLen(length)
		}
	}
	return rows
}
