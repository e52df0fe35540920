package runtime

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func exactMulAdd(x, y, z float32) float32 {
	wide := func(v float32) *big.Float { return new(big.Float).SetPrec(1000).SetFloat64(float64(v)) }
	sum := wide(x)
	rounded, _ := sum.Add(sum.Mul(sum, wide(y)), wide(z)).Float32()
	return rounded
}

func TestMulAddRoundsFloat32Once(t *testing.T) {
	random, twiceIsWrong := rand.New(rand.NewPCG(1, 2)), 0
	signed := func(v float64) float32 { return float32(math.Copysign(v, random.Float64()-0.5)) }
	for range 20000 {
		// The product is a hair from half a unit in the last place of z, which may be subnormal.
		exponent, hair := random.IntN(250)-149, float64(1+random.IntN(300))/(1<<23)
		x, y := signed(math.Ldexp(1+hair, exponent/2)), signed(math.Ldexp(1-hair, exponent-exponent/2-1))
		z := signed(math.Ldexp(float64(random.IntN(1<<24)), exponent))
		if random.IntN(4) == 0 {
			x, y, z = signed(random.Float64()), signed(random.Float64()), signed(random.Float64())
		}
		want := exactMulAdd(x, y, z)
		if got := MulAdd(x, y, z); got != want {
			t.Fatalf("MulAdd(%x, %x, %x) = %x, want %x", x, y, z, got, want)
		}
		if float32(math.FMA(float64(x), float64(y), float64(z))) != want {
			twiceIsWrong++
		}
	}
	if twiceIsWrong < 100 {
		t.Errorf("only %d of the cases tell one rounding from two", twiceIsWrong)
	}
}

func TestMulAddVariants(t *testing.T) {
	type celsius float32
	const above, below = 1 + 0x1p-30, 1 - 0x1p-30
	inf, zero := float32(math.Inf(1)), float32(0)
	for name, c := range map[string]struct{ got, want float64 }{
		"MulSub":          {MulSub(above, below, 1.0), -0x1p-60},
		"AddMul":          {AddMul(-1.0, above, below), -0x1p-60},
		"SubMul":          {SubMul(1.0, above, below), 0x1p-60},
		"a named type":    {float64(MulSub[celsius](1+0x1p-15, 1-0x1p-15, 1)), -0x1p-30},
		"infinity":        {float64(MulAdd(inf, 2, 1)), math.Inf(1)},
		"no overflow":     {float64(MulSub[float32](math.MaxFloat32, 2, math.MaxFloat32)), math.MaxFloat32},
		"NaN":             {float64(MulAdd(inf, 0, 1)), math.NaN()},
		"a negative zero": {float64(SubMul(-zero, 0, 1)), math.Copysign(0, -1)},
		"wrap-around":     {float64(MulAdd[int8](100, 2, 1)), -55},
		"unsigned":        {float64(SubMul[uint16](1, 2, 3)), 65531},
	} {
		if !sameFloat(c.got, c.want) {
			t.Errorf("%s: got %x, want %x", name, c.got, c.want)
		}
	}
}
