package matrix

import "math"

// GELU replaces each value x by x Φ(x), to within 0.00003.
func (m *Matrix) GELU() {
	for i := range m.rows {
		gelu(m.padded(i))
	}
}

// Softmax replaces each row x by exp(scale·x) / Σ exp(scale·x). The scale is positive.
func (m *Matrix) Softmax(scale float32) {
	for i := range m.rows {
		row := m.padded(i)
		for j := m.cols; j < len(row); j++ {
			row[j] = -math.MaxFloat32
		}
		softmax(row, scale*math.Log2E)
		clear(row[m.cols:])
	}
}

// A Norm is the weights of a layer normalisation, each a matrix of one row.
type Norm struct {
	Gain, Bias Matrix
	Epsilon    float32
}

// AddAndNormalize adds y to m, brings each row to mean 0 and variance 1, and
// applies the gain and the bias.
func (m *Matrix) AddAndNormalize(y *Matrix, n *Norm) {
	for i := range m.rows {
		row := m.padded(i)
		sum, squares := add(row, y.padded(i)[:len(row)])
		mean := sum / float32(m.cols)
		variance := max(0, squares/float32(m.cols)-float32(mean*mean))
		standardize(row, n.Gain.values[:len(row)], n.Bias.values[:len(row)], mean, 1/sqrt(variance+n.Epsilon))
	}
}

// The plain twins follow. Their rows are a positive multiple of lanes long. They
// add in the assembly's order, and float32(a*b) keeps the compiler from fusing
// a product with a sum.

const (
	length  = 32000   // of a quantised row, with room for rounding
	tiny    = 1e-30   // keeps a row of zeros from a division by zero
	rounder = 3 << 22 // added to a small float32, leaves the nearest integer in its low bits

	// Powers of 2 are held within ±mostPower, so that no square is subnormal and slow.
	mostPower = 40
	// A minimax fit: 2ᶠ = 1 + exp1 f + … + exp4 f⁴ for |f| ≤ ½, to 3 parts in a million.
	exp1, exp2, exp3, exp4 = 0.6931243, 0.24024004, 0.055904567, 0.009586167
	// A minimax fit: Φ(x) = 1 / (1 + 2^(x (phi0 + phi1 s + phi2 s²))), with s = min(x², mostSquare).
	phi0, phi1, phi2, mostSquare = -2.301114, -0.10678231, 0.0010153303, 36
)

type sums [lanes]float32

func (s *sums) total() float32 {
	return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]))
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// quantizePlain rounds x to integers of the common length, and returns what a unit of them is worth.
func quantizePlain(dst []int16, x []float32) float32 {
	var squares sums
	for i, v := range x {
		squares[i%lanes] += float32(v * v)
	}
	norm := sqrt(squares.total() + tiny)
	factor := length / norm
	for i, v := range x {
		dst[i] = int16(math.Float32bits(float32(v*factor) + rounder))
	}
	return norm / length
}

// power returns 2ᵗ.
func power(t float32) float32 {
	t = min(max(t, -mostPower), mostPower)
	rounded := t + rounder
	f := t - (rounded - rounder)
	p := float32(f*exp4) + exp3
	p = float32(f*p) + exp2
	p = float32(f*p) + exp1
	p = float32(f*p) + 1
	return math.Float32frombits(math.Float32bits(p) + math.Float32bits(rounded)<<23)
}

func geluPlain(x []float32) {
	for i, v := range x {
		s := min(v*v, mostSquare)
		p := float32(s*phi2) + phi1
		p = float32(s*p) + phi0
		x[i] = v / (power(float32(v*p)) + 1)
	}
}

// softmaxPlain takes powers of 2.
func softmaxPlain(x []float32, scale float32) {
	most := x[0]
	for _, v := range x {
		most = max(most, v)
	}
	var sum sums
	for i, v := range x {
		x[i] = power(float32((v - most) * scale))
		sum[i%lanes] += x[i]
	}
	factor := 1 / sum.total()
	for i := range x {
		x[i] *= factor
	}
}

// addPlain adds y to x, and returns the sum of the results and of their squares.
func addPlain(x, y []float32) (sum, squares float32) {
	var first, second sums
	for i := range x {
		x[i] += y[i]
		first[i%lanes] += x[i]
		second[i%lanes] += float32(x[i] * x[i])
	}
	return first.total(), second.total()
}

func standardizePlain(x, gain, bias []float32, mean, factor float32) {
	for i, v := range x {
		x[i] = float32((v-mean)*factor*gain[i]) + bias[i]
	}
}
