package classifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/doccls/doccls/internal/kernel/fitted"
	"github.com/doccls/doccls/internal/kernel/gram"
	"github.com/doccls/doccls/internal/model/support"
	"github.com/doccls/doccls/internal/train/dual"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/problem"
	"github.com/doccls/doccls/sparsekernel"
)

// A KernelModel classifies inputs of any type by their kernel values with its
// support vectors. It is safe for concurrent use. Since its kernel is code, it
// has no file, and its scores are not calibrated.
type KernelModel[T any] struct {
	// SupportVectors are the positions in the training inputs of those that the
	// model keeps, in ascending order.
	SupportVectors []int
	// Machines describes each class's machine against the rest, in byte order of
	// the labels. Two classes have one machine.
	Machines []Machine

	labels   []string
	columns  *gram.Columns[T]
	machines []support.Machine
}

// TrainKernel learns an SVM or a perceptron over the caller's own kernel. Input
// xs[i] has the class labels[i].
//
// The options that concern documents or the choice of a kernel must be zero:
// Kernel, Auto, Validate and MaxSize. Check Machines for convergence.
func TrainKernel[T any](ctx context.Context, k sparsekernel.Kernel[T], xs []T, labels []string, opts Options) (*KernelModel[T], error) {
	m := &KernelModel[T]{labels: slices.Compact(slices.Sorted(slices.Values(labels)))}
	switch err := opts.Check(); {
	case err != nil:
		return nil, err
	case opts.Kernel != "" || opts.Auto || opts.Validate != nil || opts.MaxSize != 0:
		return nil, errors.New("the options Kernel, Auto, Validate and MaxSize are for Train, not for TrainKernel")
	case len(xs) != len(labels):
		return nil, fmt.Errorf("there are %d inputs but %d labels", len(xs), len(labels))
	case len(m.labels) < 2:
		return nil, fmt.Errorf("training needs at least two classes, and the labels are %q", m.labels)
	}
	job := opts.job()
	if err := job.CheckClasses(len(m.labels)); err != nil {
		return nil, err
	}
	targets := problem.Targets{Classes: len(m.labels)}
	for _, label := range labels {
		class, _ := slices.BinarySearch(m.labels, label)
		targets.Of = append(targets.Of, []int32{int32(class)})
	}
	limits := fitted.Limits{Threads: opts.Threads, Memory: opts.Memory, Steps: opts.MaxSteps}.Resolved()
	method := job.Method()
	state := dual.Size(len(xs), targets.Machines(), method.Number())
	rows, held, err := gram.Square(ctx, k, xs, state, limits)
	if err != nil {
		return nil, err
	}
	m.machines, err = dual.Train(ctx, rows, targets, problem.Settings{
		Learner: method.Number(), C: cmp.Or(opts.C, 1), Tolerance: cmp.Or(opts.Tolerance, method.RowTolerance), Seed: opts.Seed,
		Epochs: cmp.Or(opts.Epochs, learner.DefaultEpochs), Budget: opts.Budget,
		Threads: limits.Threads, Memory: limits.Memory - held - int64(state), Progress: job.Stage("training"),
	})
	if err != nil {
		return nil, err
	}
	for c, machine := range m.machines {
		m.Machines = append(m.Machines, machineOf(m.labels[c], machine.Outcome))
	}
	m.SupportVectors = dual.Gather(m.machines, len(xs))
	kept := make([]T, len(m.SupportVectors))
	for s, i := range m.SupportVectors {
		kept[s] = xs[i]
	}
	m.columns, err = gram.NewColumns(ctx, k, kept, limits)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Predict returns the class with the greatest decision value, and that value.
func (m *KernelModel[T]) Predict(x T) (label string, score float64, err error) {
	if m.columns == nil {
		return "", 0, errors.New("the model is empty; make one with TrainKernel")
	}
	row := make([]float64, m.columns.Len())
	if err := m.columns.Row(context.Background(), x, row, 1); err != nil {
		return "", 0, err
	}
	scores := make([]float64, len(m.labels))
	for c := range m.machines {
		scores[c] = m.machines[c].Decide(row)
	}
	if len(m.machines) == 1 {
		scores[1] = -scores[0]
	}
	return greatest(m.labels, scores)
}

// greatest returns the first of the labels with the greatest score.
func greatest(labels []string, scores []float64) (label string, score float64, err error) {
	score = slices.Max(scores)
	if !fitted.Finite(score) {
		return "", 0, sparsekernel.ErrNotFinite
	}
	return labels[slices.Index(scores, score)], score, nil
}
