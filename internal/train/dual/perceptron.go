package dual

import (
	"cmp"
	"context"

	"github.com/doccls/doccls/internal/model/support"
	"github.com/doccls/doccls/internal/train/problem"
)

// perceptron trains each machine's averaged perceptron over K + 1: an example
// whose score has the wrong sign, or is 0, is added to the weights. A machine
// stops after a pass with no mistake, and ends as the mean of its weights after
// each step.
//
// All machines walk the examples together, so that one row serves them all.
// Once s.Budget examples are stored, a mistake on any other moves only the bias.
// Forgetting old ones instead would take them out of the mean, and with them
// the balance between the two sides.
func perceptron(ctx context.Context, rows *cache, t problem.Targets, s problem.Settings, p *progress) ([]support.Machine, error) {
	n := rows.n
	reader := rows.reader(s.Threads)
	defer reader.close()
	learners := make([]averager, t.Machines())
	for m := range learners {
		learners[m] = averager{now: newExpansion(n), missing: newExpansion(n), running: true}
	}
	stored, room := make([]bool, n), cmp.Or(s.Budget, n)
	order := problem.NewOrder(n, s.Seed)
	p.total = s.Epochs * n
	for pass, running := 0, true; running && pass < s.Epochs; pass++ {
		for _, i := range order.Next() {
			added, err := present(ctx, reader, learners, t, i, stored[i] || room > 0)
			if err != nil {
				return nil, err
			}
			if added && !stored[i] {
				stored[i], room = true, room-1
			}
			p.add(1)
		}
		running = false
		for m := range learners {
			l := &learners[m]
			l.running, l.erred = l.erred, false
			running = running || l.running
		}
	}
	machines := make([]support.Machine, len(learners))
	for m := range learners {
		machines[m] = learners[m].machine()
	}
	return machines, nil
}

// present shows example i to the running learners, and reports whether any
// added it to its weights.
func present(ctx context.Context, rows *reader, learners []averager, t problem.Targets, i int, storable bool) (added bool, err error) {
	var row []float32
	for m := range learners {
		l := &learners[m]
		if !l.running {
			continue
		}
		if y := t.Sign(i, m); y*(l.now.scores[i]+l.now.bias) <= 0 {
			if row == nil && storable {
				if row, err = rows.row(ctx, i); err != nil {
					return false, err
				}
			}
			l.now.add(i, y, row)
			l.missing.add(i, y*float64(l.steps), row)
			l.mistakes, l.erred = l.mistakes+1, true
		}
		l.steps++
	}
	return row != nil, ctx.Err()
}

// An expansion is a weight vector as coefficients, with its inner product with
// each example, and a bias.
type expansion struct {
	beta, scores []float64
	bias         float64
}

func newExpansion(n int) expansion {
	return expansion{beta: make([]float64, n), scores: make([]float64, n)}
}

// add adds amount × example i, or only its constant feature if row is nil.
func (e *expansion) add(i int, amount float64, row []float32) {
	if e.bias += amount; row == nil {
		return
	}
	e.beta[i] += amount
	scores := e.scores[:len(row)]
	for j, k := range row {
		scores[j] += float64(amount * float64(k))
	}
}

// An averager is one machine. An update after t steps is missing from t of the
// weights in the mean, which is therefore now − missing/steps.
type averager struct {
	now, missing    expansion
	steps, mistakes int
	running, erred  bool
}

func (l *averager) machine() support.Machine {
	beta, steps := l.now.beta, float64(max(1, l.steps))
	var squaredNorm float64
	for i := range beta {
		beta[i] -= l.missing.beta[i] / steps
		squaredNorm += float64(beta[i] * (l.now.scores[i] - l.missing.scores[i]/steps))
	}
	m := newMachine(beta, l.now.bias-l.missing.bias/steps, squaredNorm)
	m.Mistakes, m.Converged = l.mistakes, !l.running
	return m
}
