//go:build !amd64 || purego

package postings

func addColumn(row []float64, weight float64, column []float64) { addColumnPlain(row, weight, column) }

func addColumnMinima(row []float64, own float64, column []float64) {
	addColumnMinimaPlain(row, own, column)
}
