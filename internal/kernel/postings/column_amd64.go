//go:build !purego

package postings

import "golang.org/x/sys/cpu"

func addColumn(row []float64, weight float64, column []float64) {
	done := 0
	if cpu.X86.HasAVX2 {
		done = len(row) &^ 15
		addColumnAVX2(row[:done], weight, column[:done])
	}
	addColumnPlain(row[done:], weight, column[done:])
}

// addColumnAVX2 takes a row whose length is a multiple of 16.
//
//go:noescape
func addColumnAVX2(row []float64, weight float64, column []float64)

func addColumnMinima(row []float64, own float64, column []float64) {
	done := 0
	if cpu.X86.HasAVX2 {
		done = len(row) &^ 15
		addColumnMinimaAVX2(row[:done], own, column[:done])
	}
	addColumnMinimaPlain(row[done:], own, column[done:])
}

// addColumnMinimaAVX2 takes a row whose length is a multiple of 16.
//
//go:noescape
func addColumnMinimaAVX2(row []float64, own float64, column []float64)
