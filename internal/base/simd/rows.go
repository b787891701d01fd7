package simd

// Lanes is the granule of a weight matrix's width, and MaxWidth the greatest
// width. A matrix holds one row for each feature and one lane for each class.
const (
	Lanes    = 8
	MaxWidth = 32
)

// A Matrix is rows of weights, each with a scale for what is added to it.
type Matrix struct {
	Weights []float32
	// Width is a multiple of Lanes, or else below it: then a row is one lane
	// and some padding.
	Width int
	// Row i's scale is Scales[i*Stride]. It may lie in a lane of Weights whose
	// step is always 0, where it costs no cache miss of its own.
	Scales []float32
	Stride int
}

// A Row is one value for each lane. Lanes beyond the matrix's width are left alone.
type Row = [MaxWidth]float32

func gatherPlain(sum *Row, m *Matrix, ids []uint32, values []float32) {
	if w, width := m.Weights, m.Width; width < Lanes {
		var s float32
		for i, id := range ids {
			s += float32(values[i] * w[int(id)*width])
		}
		sum[0] = s
		return
	}
	s := sum[:m.Width]
	clear(s)
	for i, id := range ids {
		v := values[i]
		for l, x := range m.Weights[int(id)*len(s):][:len(s)] {
			s[l] += float32(v * x)
		}
	}
}

func scatterPlain(step *Row, m *Matrix, ids []uint32, values []float32) {
	if w, width, scales, stride := m.Weights, m.Width, m.Scales, m.Stride; width < Lanes {
		for i, id := range ids {
			w[int(id)*width] += float32(float32(values[i]*scales[int(id)*stride]) * step[0])
		}
		return
	}
	s := step[:m.Width]
	for i, id := range ids {
		v := float32(values[i] * m.Scales[int(id)*m.Stride])
		row := m.Weights[int(id)*len(s):][:len(s)]
		for l, x := range s {
			row[l] += float32(v * x)
		}
	}
}

func gatherBytesPlain(sum *Row, table []byte, offsets []uint32, values []float32) {
	*sum = Row{}
	for i, at := range offsets {
		v := values[i]
		for l, x := range (*[MaxWidth]byte)(table[at:]) {
			sum[l] += float32(v * float32(int8(x)))
		}
	}
}
