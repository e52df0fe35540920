// Accepted runs every hard case that gopar must translate, at each length
// on its command line, and prints a line per case and length:
//
//	name length result
//
// A result is a digest of the bits that the case returned, or the panic that
// ended it. With -case name only that case runs, and its values are printed in full.
package main

import (
	"flag"
	"fmt"
	"log"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// A hardCase runs its loops on about n elements and returns all that they affect.
type hardCase func(n int) any

var cases []hardCase

func register(more ...hardCase) { cases = append(cases, more...) }

func (c hardCase) name() string {
	full := runtime.FuncForPC(reflect.ValueOf(c).Pointer()).Name()
	return full[strings.LastIndex(full, ".")+1:]
}

func main() {
	only := flag.String("case", "", "run only this case, and print its values in full")
	among := flag.String("among", "", "run only these cases, separated by commas")
	flag.Parse()
	for _, c := range cases {
		if *only != "" && *only != c.name() || *among != "" && !slices.Contains(strings.Split(*among, ","), c.name()) {
			continue
		}
		for _, arg := range flag.Args() {
			n, err := strconv.Atoi(arg)
			if err != nil {
				log.Fatal(err)
			}
			reseed()
			var result any
			if failure := caught(func() { result = c(n) }); failure != "" {
				fmt.Println(c.name(), n, "panic", failure)
			} else if *only != "" {
				fmt.Println(c.name(), n, result)
			} else {
				fmt.Println(c.name(), n, summary(result))
			}
		}
	}
}

// caught calls f and describes its panic, or returns "".
func caught(f func()) (failure string) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case runtime.Error:
			failure = "runtime.Error: " + value.Error()
		default:
			failure = fmt.Sprintf("%T: %v", value, value)
		}
	}()
	f()
	return ""
}
