package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// tolerances map the name of a line "name=number" to the relative difference
// that it may show. They are only for floating-point sums that one side
// reorders, and for what follows from the C compiler's fusing multiply and add.
type tolerances map[string]float64

// compare returns an error unless the two outputs agree line by line.
func (t tolerances) compare(ours, theirs string) error {
	if ours == "" {
		return errors.New("no output to compare")
	}
	ourLines, theirLines := strings.Split(ours, "\n"), strings.Split(theirs, "\n")
	for i := range min(len(ourLines), len(theirLines)) {
		if our, their := ourLines[i], theirLines[i]; our != their && !t.allow(our, their) {
			return fmt.Errorf("outputs differ at line %d: gopar has %q, the peer %q", i+1, our, their)
		}
	}
	if len(ourLines) != len(theirLines) {
		return fmt.Errorf("outputs differ in length: gopar has %d lines, the peer %d", len(ourLines), len(theirLines))
	}
	return nil
}

func (t tolerances) allow(ourLine, theirLine string) bool {
	name, ourText, _ := strings.Cut(ourLine, "=")
	theirName, theirText, _ := strings.Cut(theirLine, "=")
	tolerance, ok := t[name]
	if !ok || name != theirName {
		return false
	}
	our, ourErr := strconv.ParseFloat(ourText, 64)
	their, theirErr := strconv.ParseFloat(theirText, 64)
	return ourErr == nil && theirErr == nil && math.Abs(our-their) <= tolerance*min(math.Abs(our), math.Abs(their))
}
