package main

import (
	"fmt"
	"math"
	"reflect"
	"strings"
)

// all joins the results of a case.
func all(results ...any) any { return results }

// reordered holds floating-point sums or products that gopar may reorder. They
// are printed after a "~", and need only be close to the sequential ones.
type reordered []float64

// summary prints scalars as they are, so that a failure reads well, and the rest as a digest.
func summary(result any) string {
	switch result := result.(type) {
	case reordered:
		return "~ " + strings.Trim(fmt.Sprint([]float64(result)), "[]")
	case []any:
		parts := make([]string, len(result))
		for i, part := range result {
			parts[i] = summary(part)
		}
		return strings.Join(parts, " ")
	case string:
		return fmt.Sprintf("%q", result)
	}
	switch value := reflect.ValueOf(result); value.Kind() {
	case reflect.Slice, reflect.Array, reflect.Struct, reflect.Pointer:
		var d digest
		d.add(value)
		return fmt.Sprintf("#%016x", uint64(d))
	default:
		return fmt.Sprint(result)
	}
}

type digest uint64

func (d *digest) mix(word uint64) {
	h := (uint64(*d) ^ word) * 0x9e3779b97f4a7c15
	*d = digest(h ^ h>>29 + 1)
}

// mixFloat treats all NaNs alike, since Go leaves their payloads open.
func (d *digest) mixFloat(x float64) {
	if x != x {
		x = math.NaN()
	}
	d.mix(math.Float64bits(x))
}

func (d *digest) add(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.CanFloat():
		d.mixFloat(v.Float())
	case v.CanInt():
		d.mix(uint64(v.Int()))
	case v.CanUint():
		d.mix(v.Uint())
	case v.CanComplex():
		d.mixFloat(real(v.Complex()))
		d.mixFloat(imag(v.Complex()))
	case kind == reflect.Bool, kind == reflect.Pointer, kind == reflect.Interface:
		if v.IsZero() {
			d.mix(0)
			return
		}
		d.mix(1)
		if kind != reflect.Bool {
			d.add(v.Elem())
		}
	case kind == reflect.Slice, kind == reflect.Array, kind == reflect.String:
		d.mix(uint64(v.Len()))
		for i := range v.Len() {
			d.add(v.Index(i))
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			d.add(v.Field(i))
		}
	default:
		panic("no digest for " + v.Type().String())
	}
}
