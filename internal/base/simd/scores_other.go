//go:build !amd64 || purego

package simd

func addScaled(sum []float64, scale float64, x []float32) { addScaledPlain(sum, scale, x) }

func greatest(values []float64) int { return greatestPlain(values) }

func exponentials(sums *[quad]float64, out, x []float64, shift, scale float64) {
	exponentialsPlain(sums, out, x, shift, scale)
}
