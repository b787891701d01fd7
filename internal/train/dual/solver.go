// Package dual trains machines that know their examples only through rows of
// the Gram matrix: two SVMs and a perceptron.
//
// All of them work in the signed coefficients β = αy of the decision function
// f(x) = Σ βᵢ K(xᵢ, x) + b.
package dual

import (
	"context"
	"math"
	"sync"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/kernel/gram"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/support"
	"github.com/doccls/doccls/internal/train/problem"
)

// Train returns the machines for the targets. It keeps rows in s.Memory bytes,
// or in the two rows a thread that it cannot do without.
func Train(ctx context.Context, k gram.Matrix, t problem.Targets, s problem.Settings) ([]support.Machine, error) {
	p := &progress{report: s.Progress}
	rows := newCache(k, s.Memory)
	if s.Learner == model.Perceptron {
		return perceptron(ctx, rows, t, s, p)
	}
	p.total = t.Machines() * machineUnits
	if err := rows.prepare(ctx, s.Threads, p); err != nil {
		return nil, err
	}
	solve := descend
	if s.Learner == model.Hinge {
		solve = smo
	}
	machines := make([]support.Machine, t.Machines())
	err := parallel.For(ctx, s.Threads, len(machines), func(_, m int) (err error) {
		// Threads that have no machine of their own help with the rows.
		reader := rows.reader(max(1, s.Threads/len(machines)))
		defer reader.close()
		y := make([]float64, k.Len())
		for i := range y {
			y[i] = t.Sign(i, m)
		}
		task := &svm{rows: reader, diagonal: rows.diagonal, y: y, c: s.C, tolerance: s.Tolerance, positiveWeight: t.PositiveWeight(m), progress: p}
		machines[m], err = solve(ctx, task)
		task.reach(1)
		return err
	})
	return machines, err
}

// An svm is one SVM dual.
type svm struct {
	rows         *reader
	diagonal, y  []float64
	c, tolerance float64
	// positiveWeight multiplies C for the positive examples of the squared hinge.
	positiveWeight float64
	progress       *progress
	reported       int
}

// steps is how long a solver goes on before it gives up: long enough for any
// problem of reasonable condition, and some seconds for a small one.
func (p *svm) steps() int { return max(200*len(p.y), min(1e7, 2e9/max(1, len(p.y)))) }

// closing reports progress as the share of the way, in orders of magnitude,
// that the violation has come from 2 to the tolerance.
func (p *svm) closing(violation float64) {
	if violation > p.tolerance && violation < 2 {
		p.reach(math.Log(2/violation) / math.Log(2/p.tolerance))
	}
}

func (p *svm) reach(share float64) {
	if units := int(share * machineUnits); units > p.reported {
		p.progress.add(units - p.reported)
		p.reported = units
	}
}

// machineUnits is one machine's share of the progress.
const machineUnits = 100

type progress struct {
	mu          sync.Mutex
	done, total int
	report      func(done, total int)
}

func (p *progress) add(units int) {
	if p.report != nil && units > 0 {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.done += units
		p.report(p.done, p.total)
	}
}
