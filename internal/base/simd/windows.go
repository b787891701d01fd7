package simd

// A Ring is a string of bytes bent into a circle, so that each diagonal of a
// comparison with another string runs that string's whole length.
type Ring struct {
	window, size int
	// letters goes on round the circle for a vector and a window more.
	letters []byte
	// offsets is added to the distance of the window that starts at each place,
	// and takes that of a window to be left out past every weight.
	offsets []byte
}

const (
	vectorBytes = 32
	// A shuffle looks up the low four bits of a byte whose top bit is clear, so
	// counted makes that of distances below 16 alone.
	counted, leftOut = 0x70, 0xff
)

// DistanceWeights are by the number of places in which two windows differ.
// Greater distances weigh nothing.
type DistanceWeights [16]uint16

// NewRing returns the ring of the windows that lie inside one of the runs. A
// window has from 1 to 255 letters.
func NewRing(runs [][]byte, window int) *Ring {
	r := &Ring{window: window}
	for _, run := range runs {
		r.letters = append(r.letters, run...)
		for i := range run {
			r.offsets = append(r.offsets, leftOut-(leftOut-counted)*byte(One[int](i+window <= len(run))))
		}
	}
	for len(r.letters)%vectorBytes != 0 {
		r.letters, r.offsets = append(r.letters, 0), append(r.offsets, leftOut)
	}
	r.size = len(r.letters)
	for i := 0; r.size > 0 && i < vectorBytes+window; i++ {
		r.letters, r.offsets = append(r.letters, r.letters[i]), append(r.offsets, r.offsets[i])
	}
	return r
}

// Len returns about how many letters the ring has.
func (r *Ring) Len() int { return r.size }

// Weigh returns the sum of the weights of all pairs of a window of x and one of the ring's.
func (r *Ring) Weigh(x []byte, weights *DistanceWeights) uint64 {
	if len(x) < r.window || r.size == 0 {
		return 0
	}
	return weigh(r, x, weights)
}

func weighPlain(r *Ring, x []byte, weights *DistanceWeights) (sum uint64) {
	var byDistance [512]uint16
	copy(byDistance[counted:], weights[:])
	entering, last := x[r.window-1:], r.letters[r.window-1:]
	for j := range r.size {
		distance := 0
		for i, letter := range x[:r.window-1] {
			distance += One[int](letter != r.letters[j+i])
		}
		at := j
		for i, letter := range entering {
			distance += One[int](letter != last[at])
			sum += uint64(byDistance[(distance+int(r.offsets[at]))%len(byDistance)])
			distance -= One[int](x[i] != r.letters[at])
			at++
			if at == r.size {
				at = 0
			}
		}
	}
	return sum
}
