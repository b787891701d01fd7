// Package matrix is the arithmetic of a transformer: products of matrices, and
// the functions of their rows.
//
// Products are taken in 16-bit integers, of which a register holds twice as
// many as of float32. Each row of both factors is first scaled to the same
// Euclidean length, just under 2¹⁵. By the Cauchy–Schwarz inequality no sum can
// then overflow 32 bits, so sums are exact in any order. Rounding typically
// moves a product by a hundred-thousandth of the two rows' lengths multiplied.
//
// A row's results depend on no other row of the left factor, and the assembly
// gives the bits of its plain twin, so they are the same on every processor.
// The build tag purego leaves only plain Go.
package matrix

import "github.com/doccls/doccls/internal/base/alloc"

// lanes is the number of values that the functions of a row take at a time.
const lanes = 8

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// A Matrix holds rows of float32. Its zero value is empty, and it reuses its
// memory when it is reshaped.
type Matrix struct {
	rows, cols int
	stride     int       // a multiple of lanes
	values     []float32 // in each row, zeros follow the columns up to a multiple of lanes
}

// Reshape gives m a size. The caller must then fill every row.
func (m *Matrix) Reshape(rows, cols int) {
	m.rows, m.cols, m.stride = rows, cols, roundUp(cols, lanes)
	m.values = alloc.Resize(m.values, rows*m.stride)
	if cols < m.stride {
		clear(m.values)
	}
}

// Rows returns the number of rows.
func (m *Matrix) Rows() int { return m.rows }

// Row returns row i, which the caller may change.
func (m *Matrix) Row(i int) []float32 { return m.values[i*m.stride:][:m.cols] }

// padded returns row i with the zeros that follow it.
func (m *Matrix) padded(i int) []float32 { return m.values[i*m.stride:][:roundUp(m.cols, lanes)] }

// Slice returns the rows [from, to), which share m's memory.
func (m *Matrix) Slice(from, to int) *Matrix {
	return &Matrix{rows: to - from, cols: m.cols, stride: m.stride, values: m.values[from*m.stride : to*m.stride]}
}

// SetColumns makes m a copy of the columns [from, to) of x.
func (m *Matrix) SetColumns(x *Matrix, from, to int) {
	m.Reshape(x.rows, to-from)
	for i := range x.rows {
		copy(m.Row(i), x.Row(i)[from:to])
	}
}

// SetTransposed makes the columns [from, to) of x the rows of m.
func (m *Matrix) SetTransposed(x *Matrix, from, to int) {
	m.Reshape(to-from, x.rows)
	for i := range x.rows {
		column, stride := m.values[i:], m.stride
		for j, value := range x.Row(i)[from:to] {
			column[j*stride] = value
		}
	}
}
