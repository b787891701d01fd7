package simd

// Lanes is the granule of a weight matrix's width, and MaxWidth the greatest
// width. A matrix holds one row for each feature and one lane for each class.
const (
	Lanes    = 8
	MaxWidth = 32
)

// A Row is one value for each lane. Lanes beyond the matrix's width are left alone.
type Row = [MaxWidth]float32

func gatherPlain(sum *Row, w []float32, width int, ids []uint32, values []float32) {
	s := sum[:width]
	clear(s)
	for i, id := range ids {
		v := values[i]
		for l, x := range w[int(id)*width:][:len(s)] {
			s[l] += float32(v * x)
		}
	}
}

func scatterPlain(step *Row, w []float32, width int, ids []uint32, values, scale []float32) {
	s := step[:width]
	for i, id := range ids {
		v := float32(values[i] * scale[id])
		row := w[int(id)*width:][:len(s)]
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
