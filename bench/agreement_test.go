package main

import "testing"

func TestCompareOutputs(t *testing.T) {
	tests := []struct {
		name, ours, theirs string
		agree              bool
	}{
		{"equal", "a\nsum=1\n", "a\nsum=1\n", true},
		{"within the tolerance", "sum=1000\n", "sum=1000.5\n", true},
		{"beyond the tolerance", "sum=1000\n", "sum=1002\n", false},
		{"a line without a tolerance", "checksum=1000000\n", "checksum=1000001\n", false},
		{"another name", "sum=1\n", "dot=1\n", false},
		{"NaN", "sum=NaN\n", "sum=1\n", false},
		{"infinity", "sum=1\n", "sum=+Inf\n", false},
		{"not numbers", "sum=x\n", "sum=y\n", false},
		{"a missing line", "a", "a\nb", false},
		{"no output", "", "", false},
	}
	for _, test := range tests {
		if err := (tolerances{"sum": 1e-3}).compare(test.ours, test.theirs); (err == nil) != test.agree {
			t.Errorf("%s: error = %v, want agreement %t", test.name, err, test.agree)
		}
	}
}

func TestKnownLinesAreRequiredOfFullRuns(t *testing.T) {
	c := comparison{fullOutputHas: []string{"known"}}
	if err := c.checkOutput("known\n", "known\n", false); err != nil {
		t.Errorf("with the line: %v", err)
	}
	if c.checkOutput("other\n", "other\n", false) == nil {
		t.Error("a full run without the line passed")
	}
	if err := c.checkOutput("other\n", "other\n", true); err != nil {
		t.Errorf("quick run: %v", err)
	}
}
