package learner

import (
	"context"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/support"
	"github.com/doccls/doccls/internal/train/problem"
)

// Rows are the Gram matrix of the training examples.
type Rows interface {
	// Prepare gets ready for a solver that asks for most rows, and returns the
	// diagonal. Long work becomes a task on the meter.
	Prepare(ctx context.Context, threads int, meter *problem.Meter) (diagonal []float64, err error)
	// Reader returns one goroutine's way to the rows, which it computes on so many threads.
	Reader(threads int) RowReader
}

// A RowReader returns rows until it is closed.
type RowReader interface {
	// Row returns row i, which stays valid through the next call but no further.
	Row(ctx context.Context, i int) ([]float32, error)
	Close()
}

// A rowProblem is one machine's dual over kernel rows.
type rowProblem struct {
	rows        RowReader
	diagonal, y []float64
	// values, if not nil, are real targets, and y is then 1.
	values       []float64
	c, tolerance float64
	// positiveWeight is the machine's [problem.Targets.PositiveWeight].
	positiveWeight float64
	progress       func(share float64)
}

// eachMachine returns the solver that solves each machine's dual on its own.
func eachMachine(solve func(context.Context, *rowProblem) (support.Machine, error)) RowSolver {
	return func(ctx context.Context, k Rows, t problem.Targets, s problem.Settings) ([]support.Machine, error) {
		machines, meter := make([]support.Machine, t.Machines()), problem.NewMeter(s.Progress)
		progress := meter.Tasks(len(machines))
		diagonal, err := k.Prepare(ctx, s.Threads, meter)
		if err != nil {
			return nil, err
		}
		err = parallel.For(ctx, s.Threads, len(machines), func(_, m int) (err error) {
			// Threads that have no machine of their own help with the rows.
			rows := k.Reader(max(1, s.Threads/len(machines)))
			defer rows.Close()
			values, mean := t.Centred()
			y := slices.Repeat([]float64{1}, len(diagonal))
			for i := 0; i < len(y) && values == nil; i++ {
				y[i] = t.Sign(i, m)
			}
			machines[m], err = solve(ctx, &rowProblem{
				rows: rows, diagonal: diagonal, y: y, values: values, c: s.C, tolerance: s.Tolerance,
				positiveWeight: t.PositiveWeight(m), progress: progress[m],
			})
			machines[m].Bias += mean
			progress[m](1)
			return err
		})
		return machines, err
	}
}

// machineState is the RowState of [eachMachine], which holds a few machines at a time.
func machineState(int) int { return 100 }

// target returns the value that y times an example's score should have.
func (p *rowProblem) target(i int) float64 {
	if p.values != nil {
		return p.values[i]
	}
	return 1
}

// steps is how long a solver goes on before it gives up: long enough for any
// problem of reasonable condition, and some seconds for a small one.
func (p *rowProblem) steps() int { return max(200*len(p.y), min(1e7, 2e9/max(1, len(p.y)))) }

// closing reports progress as the share of the way, in orders of magnitude,
// that the violation has come from 2 to the tolerance.
func (p *rowProblem) closing(violation float64) {
	if violation > p.tolerance && violation < 2 {
		p.progress(math.Log(2/violation) / math.Log(2/p.tolerance))
	}
}

// newMachine keeps the coefficients that are not 0.
func newMachine(beta []float64, bias float64, outcome model.Outcome) support.Machine {
	m := support.Machine{Bias: bias, Outcome: outcome}
	for i, b := range beta {
		if b != 0 {
			m.Support, m.Coefficients = append(m.Support, int32(i)), append(m.Coefficients, b)
		}
	}
	m.SupportVectors = len(m.Support)
	return m
}
