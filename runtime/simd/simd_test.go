package simd

import (
	"math/bits"
	"strings"
	"testing"
)

func TestSettingOnlyLowersTheLevel(t *testing.T) {
	for _, c := range []struct {
		best    Level
		setting string
		want    Level
	}{
		{AVX512, "", AVX512},
		{AVX512, "avx2", AVX2},
		{AVX512, "off", Off},
		{AVX2, "avx512", AVX2},
		{Off, "avx2", Off},
	} {
		if got, err := capped(c.best, c.setting); got != c.want || err != nil {
			t.Errorf("capped(%v, %q) = %v, %v; want %v", c.best, c.setting, got, err, c.want)
		}
	}
}

func TestWrongSettingListsTheRightOnes(t *testing.T) {
	if _, err := capped(AVX2, "sse"); err == nil || !strings.Contains(err.Error(), "off, avx2 or avx512") {
		t.Errorf("got error %v; want one that lists the right values", err)
	}
}

func TestKindOf(t *testing.T) {
	type celsius float32
	word := map[int]Kind{32: Int32, 64: Int64}[bits.UintSize]
	for name, c := range map[string][2]Kind{
		"named":   {KindOf[celsius](), Float32},
		"uint64":  {KindOf[uint64](), Uint64},
		"int":     {KindOf[int](), word},
		"string":  {KindOf[string](), Other},
		"complex": {KindOf[complex64](), Other},
		"any":     {KindOf[any](), Other},
	} {
		if c[0] != c[1] {
			t.Errorf("%s: got kind %d, want %d", name, c[0], c[1])
		}
	}
}
