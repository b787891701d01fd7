package dual

import (
	"context"

	"github.com/doccls/doccls/internal/kernel/gram"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/support"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/problem"
)

// Train returns the machines for the targets with s.C, or with each of cs in turn. It
// keeps rows in s.Memory bytes, or in the two rows a thread that it cannot do without.
func Train(ctx context.Context, k gram.Matrix, t problem.Targets, s problem.Settings, cs ...float64) (all []support.Machine, err error) {
	if len(cs) == 0 {
		cs = []float64{s.C}
	}
	rows := newCache(k, s.Memory)
	for _, s.C = range cs {
		machines, err := learner.Of(s.Learner).SolveRows(ctx, rows, t, s)
		if err != nil {
			return nil, err
		}
		all = append(all, machines...)
	}
	return all, nil
}

// Gather returns those of the n examples that support any machine, and makes
// each machine's Support count within that list.
func Gather(machines []support.Machine, n int) []int {
	place := make([]int32, n)
	for _, m := range machines {
		for _, i := range m.Support {
			place[i] = 1
		}
	}
	var kept []int
	for i, used := range place {
		if used == 1 {
			place[i], kept = int32(len(kept)), append(kept, i)
		}
	}
	for _, m := range machines {
		for s, i := range m.Support {
			m.Support[s] = place[i]
		}
	}
	return kept
}

// Size returns about how many bytes Train needs for n examples beside the rows.
func Size(n, machines int, method model.Learner) float64 {
	return float64(n) * float64(learner.Of(method).RowState(machines))
}
