//go:build !gopar

package main

import "time"

func idle() {
	u := make([]int, 1000)
	//par:parallel
	for p := range u {
		u[p] = p
	}
	time.Sleep(time.Second)
}
