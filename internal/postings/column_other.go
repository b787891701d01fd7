//go:build !amd64 || purego

package postings

// addColumn adds weight × column to row.
func addColumn(row []float64, weight float64, column []float64) {
	for j, v := range column {
		row[j] += float64(weight * v)
	}
}
