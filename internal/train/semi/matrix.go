package semi

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/simd"
)

const panel = simd.MaxWidth

// A dense matrix is stored in panels of 32 columns, the last filled up with
// zeros. Products take the panels side by side, each with vector instructions
// and in one order, so the number of threads cannot show.
type dense struct {
	rows, columns int
	panels        []simd.Matrix
}

func newDense(rows, columns int) dense {
	d := dense{rows: rows, columns: columns}
	for range (columns + panel - 1) / panel {
		d.panels = append(d.panels, simd.Matrix{Weights: make([]float32, rows*panel), Width: panel, Scales: []float32{1}})
	}
	return d
}

// part returns the piece of a row that lies in one panel.
func (d dense) part(row, p int) *simd.Row { return (*simd.Row)(d.panels[p].Weights[row*panel:]) }

// get copies a row to values.
func (d dense) get(row int, values []float32) {
	for p := range d.panels {
		copy(values[p*panel:d.columns], d.part(row, p)[:])
	}
}

// set copies values to a row.
func (d dense) set(row int, values []float32) {
	for p := range d.panels {
		copy(d.part(row, p)[:], values[p*panel:d.columns])
	}
}

// byRow returns a copy of the matrix, as the left side of a product.
func (d dense) byRow() sparse {
	ids := make([]uint32, d.columns)
	for c := range ids {
		ids[c] = uint32(c)
	}
	s := sparse{rows: make([]sparseRow, d.rows), columns: d.columns}
	for i := range s.rows {
		s.rows[i] = sparseRow{ids, make([]float32, d.columns)}
		d.get(i, s.rows[i].values)
	}
	return s
}

// A sparse matrix is stored row by row.
type sparse struct {
	rows    []sparseRow
	columns int
}

type sparseRow struct {
	ids    []uint32
	values []float32
}

// times returns S·D.
func (s sparse) times(ctx context.Context, d dense, threads int) (dense, error) {
	product := newDense(len(s.rows), d.columns)
	return product, parallel.For(ctx, threads, len(d.panels), func(_, p int) error {
		for i, row := range s.rows {
			simd.PrefetchRows(&d.panels[p], row.ids)
			simd.Gather(product.part(i, p), &d.panels[p], row.ids, row.values)
		}
		return nil
	})
}

// transposeTimes returns Sᵀ·D.
func (s sparse) transposeTimes(ctx context.Context, d dense, threads int) (dense, error) {
	product := newDense(s.columns, d.columns)
	return product, parallel.For(ctx, threads, len(d.panels), func(_, p int) error {
		for i, row := range s.rows {
			simd.Scatter(d.part(i, p), &product.panels[p], row.ids, row.values)
		}
		return nil
	})
}

// gramTimes returns S·Sᵀ·D.
func (s sparse) gramTimes(ctx context.Context, d dense, threads int) (dense, error) {
	half, err := s.transposeTimes(ctx, d, threads)
	if err != nil {
		return dense{}, err
	}
	return s.times(ctx, half, threads)
}

// each lets change rewrite every row.
func (d dense) each(change func(i int, row []float32)) {
	row := make([]float32, d.columns)
	for i := range d.rows {
		d.get(i, row)
		change(i, row)
		d.set(i, row)
	}
}

// mix sets d to a·d + b·other.
func (d dense) mix(a, b float32, other dense) {
	for p := range d.panels {
		values, others := d.panels[p].Weights, other.panels[p].Weights
		for i, v := range values {
			values[i] = float32(a*v) + float32(b*others[i])
		}
	}
}

// normalise scales each row that is not 0 to unit length.
func (d dense) normalise() {
	d.each(func(_ int, row []float32) { scale(row, 1/math.Sqrt(squares(row))) })
}

func (d dense) transposed() dense {
	t := newDense(d.columns, d.rows)
	t.each(func(c int, row []float32) {
		for i := range row {
			row[i] = d.part(i, c/panel)[c%panel]
		}
	})
	return t
}

// float64s returns a copy of the matrix for gonum.
func (d dense) float64s() *mat.Dense {
	m := mat.NewDense(d.rows, d.columns, nil)
	d.each(func(i int, row []float32) {
		for j, v := range row {
			m.Set(i, j, float64(v))
		}
	})
	return m
}

func squares(row []float32) (sum float64) {
	for _, v := range row {
		sum += float64(v * v)
	}
	return sum
}

// scale multiplies a row by a factor, unless that is infinite.
func scale(row []float32, factor float64) {
	if math.IsInf(factor, 0) {
		return
	}
	for i, v := range row {
		row[i] = float32(float64(v) * factor)
	}
}
