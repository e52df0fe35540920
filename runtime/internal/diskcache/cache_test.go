package diskcache

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCache(t *testing.T) {
	c, key := Cache{filepath.Join(t.TempDir(), "new")}, KeyOf("ab", "c")
	c.Store(key, []byte("program"))
	if got := string(c.Load(key)); got != "program" {
		t.Errorf("loaded %q", got)
	}
	if got := c.Load(KeyOf("a", "bc")); got != nil {
		t.Errorf("another key has %q", got)
	}
	path := filepath.Join(c.dir, string(key))
	if err := os.Truncate(path, 35); err != nil {
		t.Fatal(err)
	}
	if got := c.Load(key); got != nil {
		t.Errorf("a damaged entry has %q", got)
	}
	for _, unusable := range []Cache{{}, {path}} {
		if unusable.Store(key, []byte("program")); unusable.Load(key) != nil {
			t.Errorf("%v kept an entry", unusable)
		}
	}
}
