package matrix

import (
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
)

// tileRows is the height of the part of a product that a kernel keeps in registers.
const tileRows = 6

// A tile is tileRows rows of a Left times one panel of a Right:
//
//	out[i·stride+j] = (Σₖ a[i,k] b[k,j]) · aScales[i] · bScales[j] + bias[j]
type tile struct {
	out, aScales, bScales, bias []float32
	a, b                        []int16
	stride, depth               int // depth is a positive multiple of lanes
}

// A kernel multiplies tiles with one instruction set.
type kernel struct {
	name     string
	width    int // the columns of a tile: two registers of sums
	multiply func(*tile)
}

var plain = kernel{"plain", plainWidth, multiplyPlain}

// best is the fastest kernel that this processor runs.
var best = kernels()[0]

// A Left is the first factor of a product.
type Left struct {
	rows, depth int
	values      []int16 // row by row, and enough rows for whole tiles
	scales      []float32
	tile        tile // here, so that a product allocates nothing
}

// Set makes a the quantised x.
func (a *Left) Set(x *Matrix) {
	a.rows, a.depth = x.rows, roundUp(x.cols, lanes)
	a.scales = alloc.Resize(a.scales, roundUp(x.rows, tileRows))
	a.values = alloc.Resize(a.values, len(a.scales)*a.depth)
	for i := range x.rows {
		a.scales[i] = quantize(a.values[i*a.depth:][:a.depth], x.padded(i))
	}
}

// A Right is the second factor of a product, with a bias to add to each row of it.
type Right struct {
	cols, depth int
	// The columns are cut into panels as wide as a tile. A panel holds two rows
	// at a time, as pairs, since one instruction multiplies and adds a pair.
	values       []int16
	scales, bias []float32
	column       []int16
}

// Set makes b the quantised transpose of w, as PyTorch's linear layers store
// their weights. The bias is nil or has a value for each row of w.
func (b *Right) Set(w *Matrix, bias []float32) {
	width := best.width
	b.cols, b.depth = w.rows, roundUp(w.cols, lanes)
	b.scales = alloc.Resize(b.scales, roundUp(b.cols, width))
	b.bias = alloc.Resize(b.bias, len(b.scales))
	b.values = alloc.Resize(b.values, len(b.scales)*b.depth)
	b.column = alloc.Resize(b.column, b.depth)
	clear(b.scales[b.cols:])
	clear(b.bias[copy(b.bias, bias):])
	for j := range b.cols {
		b.scales[j] = quantize(b.column, w.padded(j))
		panel, column := b.values[j/width*width*b.depth+j%width*2:], b.column
		for k := 0; k+2 <= len(column); k += 2 {
			*(*[2]int16)(panel[k*width:]) = [2]int16(column[k:])
		}
	}
}

// Finite reports whether b was set from finite values only.
func (b *Right) Finite() bool {
	return !slices.ContainsFunc(slices.Concat(b.scales, b.bias), func(x float32) bool { return !(max(x, -x) <= math.MaxFloat32) })
}

// Multiply makes m the product of a and b, plus b's bias.
func (m *Matrix) Multiply(a *Left, b *Right) {
	m.rows, m.cols, m.stride = a.rows, b.cols, len(b.scales)
	m.values = alloc.Resize(m.values, len(a.scales)*m.stride)
	t, width, depth := &a.tile, best.width, a.depth
	t.stride, t.depth = m.stride, depth
	// A panel stays in the nearest cache while all rows pass by it.
	for j := 0; j < b.cols; j += width {
		t.b, t.bScales, t.bias = b.values[j*depth:][:width*depth], b.scales[j:], b.bias[j:]
		for i := 0; i < a.rows; i += tileRows {
			t.a, t.aScales, t.out = a.values[i*depth:], a.scales[i:], m.values[i*m.stride+j:]
			best.multiply(t)
		}
	}
}

const plainWidth = 8

func multiplyPlain(t *tile) {
	for i := range tileRows {
		var sums [plainWidth]int32
		for k := 0; k < t.depth; k += 2 {
			a0, a1 := int32(t.a[i*t.depth+k]), int32(t.a[i*t.depth+k+1])
			pairs := (*[2 * plainWidth]int16)(t.b[k*plainWidth:])
			for j := range sums {
				sums[j] += a0*int32(pairs[2*j]) + a1*int32(pairs[2*j+1])
			}
		}
		for j, sum := range sums {
			t.out[i*t.stride+j] = float32(float32(sum)*t.aScales[i]*t.bScales[j]) + t.bias[j]
		}
	}
}
