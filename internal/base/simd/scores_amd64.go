//go:build !purego

package simd

// inQuads returns how many of n values the assembly takes.
func inQuads(n int) int { return n &^ (quad - 1) * One[int](best >= avx2) }

func addScaled(sum []float64, scale float64, x []float32) {
	n := inQuads(len(sum))
	if n > 0 {
		addScaledAVX2(sum[:n], scale, x)
	}
	addScaledPlain(sum[n:], scale, x[n:])
}

func greatest(values []float64) int {
	if inQuads(len(values)) > 0 {
		return greatestAVX2(values)
	}
	return greatestPlain(values)
}

func exponentials(sums *[quad]float64, out, x []float64, shift, scale float64) {
	n := inQuads(len(x))
	if n > 0 {
		exponentialsAVX2(sums, out[:n], x, shift, scale)
	}
	exponentialsPlain(sums, out[n:], x[n:], shift, scale)
}

//go:noescape
func addScaledAVX2(sum []float64, scale float64, x []float32)

//go:noescape
func greatestAVX2(values []float64) int

//go:noescape
func exponentialsAVX2(sums *[quad]float64, out, x []float64, shift, scale float64)
