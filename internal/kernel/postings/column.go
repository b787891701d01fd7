package postings

// addColumnPlain adds weight × column to row. It rounds each product, as the
// assembly does.
func addColumnPlain(row []float64, weight float64, column []float64) {
	column = column[:len(row)]
	for j, v := range column {
		row[j] += float64(weight * v)
	}
}

// addColumnMinimaPlain adds to row the lesser of own and each of column.
func addColumnMinimaPlain(row []float64, own float64, column []float64) {
	column = column[:len(row)]
	for j, v := range column {
		row[j] += lesser(own, v)
	}
}
