//go:build !purego

package postings

import "gonum.org/v1/gonum/floats"

// addColumn adds weight × column to row. On amd64 gonum does that in assembly
// that rounds each product, as the plain loop does; elsewhere it may fuse them.
func addColumn(row []float64, weight float64, column []float64) {
	floats.AddScaled(row, weight, column)
}
