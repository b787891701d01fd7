package solver

import (
	"context"

	"github.com/doccls/doccls/internal/machine"
)

// perceptron trains each machine's averaged perceptron over K + 1: an example
// whose score has the wrong sign, or is 0, is added to the weights. A machine
// stops after a pass with no mistake, and ends as the mean of its weights after
// each step.
//
// All machines walk the examples together, so that one row serves them all.
// Over s.Budget, the example stored longest leaves every machine, and its mean.
func perceptron(ctx context.Context, rows *cache, t machine.Targets, s machine.Settings, p *progress) ([]Machine, error) {
	n := rows.n
	reader := rows.reader(s.Threads)
	defer reader.close()
	learners := make([]averager, t.Machines())
	for m := range learners {
		learners[m] = averager{now: newExpansion(n), missing: newExpansion(n), running: true}
	}
	var stored []int // oldest first
	isStored := make([]bool, n)
	order := machine.NewOrder(n, s.Seed)
	p.total = s.Epochs * n
	for pass, running := 0, true; running && pass < s.Epochs; pass++ {
		for _, i := range order.Next() {
			erred, err := present(ctx, reader, learners, t, i)
			if err != nil {
				return nil, err
			}
			if erred && !isStored[i] {
				stored, isStored[i] = append(stored, i), true
			}
			if s.Budget > 0 && len(stored) > s.Budget {
				if err := forget(ctx, reader, learners, stored[0]); err != nil {
					return nil, err
				}
				stored, isStored[stored[0]] = stored[1:], false
			}
			p.add(1)
		}
		running = false
		for m := range learners {
			l := &learners[m]
			l.running, l.changed = l.changed, false
			running = running || l.running
		}
	}
	machines := make([]Machine, len(learners))
	for m := range learners {
		machines[m] = learners[m].machine()
	}
	return machines, nil
}

// present shows example i to the running learners, and reports whether any erred.
func present(ctx context.Context, rows *reader, learners []averager, t machine.Targets, i int) (erred bool, err error) {
	var row []float32
	for m := range learners {
		l := &learners[m]
		if !l.running {
			continue
		}
		if y := t.Sign(i, m); y*l.now.scores[i] <= 0 {
			if row == nil {
				if row, err = rows.row(ctx, i); err != nil {
					return false, err
				}
			}
			l.now.add(i, y, row)
			l.missing.add(i, y*float64(l.steps), row)
			l.mistakes, l.changed = l.mistakes+1, true
		}
		l.steps++
	}
	return row != nil, ctx.Err()
}

// forget takes example i out of every learner. One that had stopped runs again.
func forget(ctx context.Context, rows *reader, learners []averager, i int) error {
	row, err := rows.row(ctx, i)
	if err != nil {
		return err
	}
	for m := range learners {
		if l := &learners[m]; l.now.beta[i] != 0 {
			l.now.add(i, -l.now.beta[i], row)
			l.missing.add(i, -l.missing.beta[i], row)
			l.running, l.changed = true, true
		}
	}
	return nil
}

// An expansion is a weight vector as coefficients, with its score on each example.
type expansion struct{ beta, scores []float64 }

func newExpansion(n int) expansion { return expansion{make([]float64, n), make([]float64, n)} }

func (e expansion) add(i int, amount float64, row []float32) {
	e.beta[i] += amount
	scores := e.scores[:len(row)]
	for j, k := range row {
		scores[j] += float64(amount * (float64(k) + 1))
	}
}

// An averager is one machine. An update after t steps is missing from t of the
// weights in the mean, which is therefore now − missing/steps.
type averager struct {
	now, missing     expansion
	steps, mistakes  int
	running, changed bool
}

func (l *averager) machine() Machine {
	beta, steps := l.now.beta, float64(max(1, l.steps))
	var squaredNorm, bias float64
	for i := range beta {
		beta[i] -= l.missing.beta[i] / steps
		squaredNorm += float64(beta[i] * (l.now.scores[i] - l.missing.scores[i]/steps))
		bias += beta[i]
	}
	m := newMachine(beta, bias, squaredNorm-float64(bias*bias))
	m.Mistakes, m.Converged = l.mistakes, !l.running
	return m
}
