package goroutine

import (
	"runtime"
	"testing"
)

func TestID(t *testing.T) {
	own, other := ID(), make(chan uintptr)
	go func() { other <- ID() }()
	if got := <-other; got == own {
		t.Errorf("two goroutines have the number %d", got)
	}
	if runtime.GC(); ID() != own {
		t.Error("the number changed")
	}
}
