package runtime

import (
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"time"
)

// trace is nil unless GOPAR_TRACE is set.
var trace *tracer

var epoch = time.Now()

// now reads the monotonic clock.
func now() time.Duration { return time.Since(epoch) }

// A tracer writes Chrome's trace-event format. Each event is one write, so the file is whole whenever the program ends.
type tracer struct {
	file   *os.File
	failed sync.Once
}

func openTrace(path string) (*tracer, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o666)
	if err == nil {
		_, err = file.WriteString("[\n")
	}
	if err != nil {
		return nil, fmt.Errorf("GOPAR_TRACE must name a file that can be written: %w", err)
	}
	return &tracer{file: file}, nil
}

// event records something that began at start and ends now. args are the members of a JSON object.
func (t *tracer) event(name, category string, start time.Duration, args string) {
	microseconds := func(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
	quoted, _ := json.Marshal(name) // a string always encodes
	_, err := fmt.Fprintf(t.file, `{"name":%s,"cat":"%s","ph":"X","ts":%.3f,"dur":%.3f,"pid":0,"tid":1,"args":{%s}},`+"\n",
		quoted, category, microseconds(start), microseconds(now()-start), args)
	if err != nil {
		t.failed.Do(func() { fmt.Fprintf(os.Stderr, "gopar: the trace is incomplete: %v\n", err) })
	}
}
