package runtime

import (
	"fmt"
	"testing"
)

// withWorkers runs test under several worker counts, with every loop split.
func withWorkers(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	for _, workers := range []int{1, 2, 3, 8} {
		t.Run(fmt.Sprint(workers, " workers"), func(t *testing.T) {
			configure(t, settings{workers: workers, splitAlways: true})
			test(t)
		})
	}
}

func configure(t *testing.T, s settings) {
	saved := env
	env = s
	t.Cleanup(func() { env = saved })
}

// forEach is a twin's use of a Call, for a loop of the given work per iteration.
func forEach(n int, work float64, setUp func(*Call), body func(k int)) {
	type loop struct{}
	c := Start(loop{}, "test", n, float64(n)*work)
	if setUp != nil {
		setUp(c)
	}
	shared := Share(c, body)
	if c.Unbound() {
		c.Bind(func(t *Task) {
			for k := t.Lo; k < t.Hi; k++ {
				shared.Value(k)
			}
		})
	}
	c.Run()
	c.End()
}

// schedules lists each way of handing out iterations.
var schedules = map[string]func(*Call){
	"balanced":  nil,
	"uneven":    (*Call).Uneven,
	"cancel":    (*Call).Cancel,
	"alone":     func(c *Call) { c.If(false) },
	"static":    func(c *Call) { c.Schedule(Static, 0) },
	"static 7":  func(c *Call) { c.Schedule(Static, 7) },
	"dynamic":   func(c *Call) { c.Schedule(Dynamic, 0) },
	"dynamic 5": func(c *Call) { c.Schedule(Dynamic, 5) },
	"guided":    func(c *Call) { c.Schedule(Guided, 3) },
}
