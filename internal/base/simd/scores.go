package simd

import "math"

// quad is how many float64s the assembly takes at a time. Go does the rest.
const quad = 4

// AddScaled adds scale times each of x to sum, which is no longer than x.
func AddScaled(sum []float64, scale float64, x []float32) { addScaled(sum, scale, x[:len(sum)]) }

func addScaledPlain(sum []float64, scale float64, x []float32) {
	for i, v := range x[:len(sum)] {
		sum[i] += float64(float64(v) * scale)
	}
}

// Greatest returns the position of the first greatest value, or 0 if there is none.
func Greatest(values []float64) int { return greatest(values) }

func greatestPlain(values []float64) (at int) {
	for i, v := range values {
		if v > values[at] {
			at = i
		}
	}
	return at
}

// Exponentials sets out to exp(scale · (x − shift)), and returns the sum. No exponent may
// be positive. A result is right to two units in the last place, or is 0 if below 2⁻¹⁰²².
func Exponentials(out, x []float64, shift, scale float64) float64 {
	var sums [quad]float64
	exponentials(&sums, out[:len(x)], x, shift, scale)
	return (sums[0] + sums[1]) + (sums[2] + sums[3])
}

// expTerms holds what both versions of the exponential compute with.
var expTerms = exponentTerms{
	least: -709, log2e: math.Log2E, round: 3<<51 + 1023, ln2High: 0x1.62e42feep-1, ln2Low: math.Ln2 - 0x1.62e42feep-1,
	taylor: [...]float64{
		1. / 6227020800, 1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1,
	},
}

type exponentTerms struct {
	least, log2e, round, ln2High, ln2Low float64
	taylor                               [14]float64
}

// exponentialsPlain takes eˣ as 2ᵏ eʳ, with |r| ≤ ½ ln 2. Adding round leaves k,
// biased as a float's exponent is, in the lowest bits.
func exponentialsPlain(sums *[quad]float64, out, x []float64, shift, scale float64) {
	e := &expTerms
	for i, v := range x {
		v = max(float64(scale*(v-shift)), e.least)
		rounded := float64(v*e.log2e) + e.round
		k := rounded - e.round
		r := v - float64(k*e.ln2High) - float64(k*e.ln2Low)
		y := e.taylor[0]
		for _, c := range e.taylor[1:] {
			y = float64(y*r) + c
		}
		out[i] = float64(y * math.Float64frombits(math.Float64bits(rounded)<<52))
		sums[i%quad] += out[i]
	}
}
