package matrix

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// random returns a matrix whose rows differ widely in size. Some are zero, and
// some are the extremes of quantising: a single value, or all values alike.
func random(rng *rand.Rand, rows, cols int) *Matrix {
	var m Matrix
	m.Reshape(rows, cols)
	for i := range rows {
		row, size := m.Row(i), float32(math.Pow(10, 5*rng.Float64()-3))*float32(1-2*rng.IntN(2))
		switch rng.IntN(8) {
		case 0:
		case 1:
			row[0] = size
		case 2:
			copy(row, slices.Repeat([]float32{size}, cols))
		default:
			for j := range row {
				row[j] = size * float32(rng.NormFloat64())
			}
		}
	}
	return &m
}

func dot(x, y []float32) (sum float64) {
	for i := range x {
		sum += float64(x[i]) * float64(y[i])
	}
	return sum
}

func use(t testing.TB, k kernel) {
	was := best
	t.Cleanup(func() { best = was })
	best = k
}

func TestEveryKernelGivesThePlainBitsOfTheTrueProduct(t *testing.T) {
	for _, k := range kernels() {
		t.Run(k.name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			var ( // These are reused, so stale values would show.
				a         Left
				b         Right
				got, twin Matrix
			)
			for range 150 {
				rows, cols, depth := 1+rng.IntN(20), 1+rng.IntN(70), 1+rng.IntN(1<<rng.IntN(12))
				x, w, bias := random(rng, rows, depth), random(rng, cols, depth), random(rng, 1, cols).Row(0)
				a.Set(x)
				use(t, plain)
				b.Set(w, bias)
				twin.Multiply(&a, &b)
				use(t, k)
				b.Set(w, bias)
				got.Multiply(&a, &b)
				for i := range rows {
					if !slices.Equal(got.padded(i), twin.padded(i)) || slices.ContainsFunc(got.padded(i)[cols:], func(v float32) bool { return v != 0 }) {
						t.Fatalf("%d×%d×%d, row %d: got %v, the twin %v", rows, depth, cols, i, got.padded(i), twin.padded(i))
					}
					for j, value := range got.Row(i) {
						want := dot(x.Row(i), w.Row(j)) + float64(bias[j])
						// Rounding moves each row by at most √depth / 2 units.
						most := math.Sqrt(dot(x.Row(i), x.Row(i))*dot(w.Row(j), w.Row(j))*float64(depth))/length + 1e-6*math.Abs(want)
						if !(math.Abs(float64(value)-want) <= most) {
							t.Fatalf("%d×%d×%d at %d, %d: got %v, want %v", rows, depth, cols, i, j, value, want)
						}
					}
				}
			}
		})
	}
}

func TestTheFunctionsOfARowGiveThePlainBits(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		m := random(rng, 4, lanes*(1+rng.IntN(40)))
		x, y, gain, bias := m.Row(0), m.Row(1), m.Row(2), m.Row(3)
		got, want := slices.Clone(x), slices.Clone(x)
		check := func(name string, same bool) {
			if !same || !slices.Equal(got, want) {
				t.Fatalf("%s of %v: got %v, want %v", name, x, got, want)
			}
			copy(got, x)
			copy(want, x)
		}
		p, q := make([]int16, len(x)), make([]int16, len(x))
		check("quantize", quantize(p, x) == quantizePlain(q, x) && slices.Equal(p, q))
		gelu(got)
		geluPlain(want)
		check("gelu", true)
		softmax(got, 0.3)
		softmaxPlain(want, 0.3)
		check("softmax", true)
		sum, squares := add(got, y)
		plainSum, plainSquares := addPlain(want, y)
		check("add", sum == plainSum && squares == plainSquares)
		standardize(got, gain, bias, 0.1, 1.7)
		standardizePlain(want, gain, bias, 0.1, 1.7)
		check("standardize", true)
	}
}

func TestGELUFollowsTheErrorFunction(t *testing.T) {
	inputs := []float32{-1e5, -100, 100, 1e5}
	for i := -1200; i <= 1200; i++ {
		inputs = append(inputs, float32(i)/100)
	}
	var m Matrix
	m.Reshape(1, len(inputs))
	copy(m.Row(0), inputs)
	m.GELU()
	for i, got := range m.Row(0) {
		x := float64(inputs[i])
		if want := x * (1 + math.Erf(x/math.Sqrt2)) / 2; !(math.Abs(float64(got)-want) <= 3e-5) {
			t.Errorf("GELU(%v) = %v, want %v", x, got, want)
		}
	}
}

func TestSoftmaxFollowsTheExponential(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for cols := 1; cols < 100; cols++ {
		m := random(rng, 1, cols)
		x := slices.Clone(m.Row(0))
		m.Softmax(0.5)
		for j, got := range m.Row(0) {
			var sum float64
			for _, v := range x {
				sum += math.Exp(0.5 * (float64(v) - float64(x[j])))
			}
			if !(math.Abs(float64(got)-1/sum) <= 1e-5) {
				t.Fatalf("softmax of %v at %d: got %v, want %v", x, j, got, 1/sum)
			}
		}
	}
}

func BenchmarkMultiply(b *testing.B) {
	for _, k := range kernels() {
		for _, shape := range [][2]int{{384, 1536}, {1536, 384}} {
			b.Run(fmt.Sprintf("%s/%dx%d", k.name, shape[0], shape[1]), func(b *testing.B) {
				use(b, k)
				const rows = 96
				rng := rand.New(rand.NewPCG(1, 2))
				var (
					x   Left
					w   Right
					out Matrix
				)
				x.Set(random(rng, rows, shape[0]))
				w.Set(random(rng, shape[1], shape[0]), nil)
				for b.Loop() {
					out.Multiply(&x, &w)
				}
				b.ReportMetric(float64(2*rows*shape[0]*shape[1]*b.N)/float64(b.Elapsed()), "Gop/s")
			})
		}
	}
}
