package learner

import (
	"cmp"
	"context"
	"slices"

	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/support"
	"github.com/doccls/doccls/internal/train/problem"
)

// perceptron is the averaged perceptron with a margin; see [scale]. It uses no
// tolerance, but a model file records one.
var perceptron = Method{
	Learner: "perceptron", Title: "averaged perceptron",
	TakesEpochs: true, TakesBudget: true, CountsMistakes: true,
	WeightTolerance: liblinearTolerance, RowTolerance: libsvmTolerance,
	SolveWeights: perceiveWeights, SolveRows: perceiveRows,
	RowState: func(machines int) int { return 32 * machines },
}

// An Averaged is one example's coefficient in an averaged perceptron.
type Averaged struct {
	// Now is the current coefficient.
	Now float64
	// An update after t steps is missing from t of the weights in the mean.
	// missing is Σ yt over the updates.
	missing float64
}

// Mistaken reports whether a score is a mistake on an example with the sign y.
func Mistaken(y, score float64) bool { return y*score <= 0 }

// Update adds the example to the weights with the sign y, after so many steps.
func (a *Averaged) Update(y, steps float64) {
	a.Now += y
	a.missing += float64(y * steps)
}

// Mean returns the mean of the coefficient after each of the steps in [from, to).
// No update may come before from.
func (a Averaged) Mean(from, to float64) float64 {
	return a.Now - (a.missing-float64(a.Now*from))/(to-from)
}

// A separator is the weights of some machines, however they are stored.
type separator interface {
	sign(i, machine int) float64
	// score sets each machine's decision value for example i.
	score(i int, scores []float64)
	// add adds example i to each machine's weights, times its amount.
	add(ctx context.Context, i int, amounts []float64) error
}

// perceive trains machines that walk n examples together. Each adds an example
// to its weights unless it is right by more than the margin, stops after a pass
// with no update, and ends as the mean of its weights after each step. The
// outcomes hold only Mistakes and Converged.
func perceive(ctx context.Context, w separator, n, machines int, margin float64, s problem.Settings, progress func(float64)) ([]model.Outcome, error) {
	outcomes, coefficients := make([]model.Outcome, machines), make([]Averaged, n*machines)
	scores, amounts, steps := make([]float64, machines), make([]float64, machines), make([]float64, machines)
	order := problem.NewOrder(n, s.Seed)
	for pass := 0; pass < s.Epochs && !allConverged(outcomes); pass++ {
		updated := make([]bool, machines)
		for k, i := range order.Next() {
			if k%stride == 0 {
				progress((float64(pass) + float64(k)/float64(n)) / float64(s.Epochs))
				if err := ctx.Err(); err != nil {
					return nil, err
				}
			}
			w.score(i, scores)
			clear(amounts)
			for m, score := range scores {
				if outcomes[m].Converged {
					continue
				}
				y := w.sign(i, m)
				if y*score <= margin {
					coefficients[i*machines+m].Update(y, steps[m])
					amounts[m], updated[m] = y, true
				}
				if Mistaken(y, score) {
					outcomes[m].Mistakes++
				}
				steps[m]++
			}
			if err := addUnlessZero(ctx, w, i, amounts); err != nil {
				return nil, err
			}
		}
		for m := range outcomes {
			outcomes[m].Converged = !updated[m]
		}
	}
	for i := range n {
		for m, c := range coefficients[i*machines:][:machines] {
			amounts[m] = c.Mean(0, max(1, steps[m])) - c.Now
		}
		if err := addUnlessZero(ctx, w, i, amounts); err != nil {
			return nil, err
		}
	}
	progress(1)
	return outcomes, nil
}

func addUnlessZero(ctx context.Context, w separator, i int, amounts []float64) error {
	if slices.ContainsFunc(amounts, func(amount float64) bool { return amount != 0 }) {
		return w.add(ctx, i, amounts)
	}
	return nil
}

func allConverged(outcomes []model.Outcome) bool {
	return !slices.ContainsFunc(outcomes, func(o model.Outcome) bool { return !o.Converged })
}

func perceiveWeights(ctx context.Context, b *Block, s problem.Settings, progress func(float64)) (Solution, error) {
	examples, trace := sample(len(b.Diagonal), s), 0.0
	for _, i := range examples {
		trace += b.Diagonal[i]
	}
	scale := scaleFor(trace/float64(len(examples)), s)
	w := &blockSeparator{block: b, constant: scale.constant}
	outcomes, err := perceive(ctx, w, len(b.Diagonal), b.Lanes, scale.margin, s, progress)
	return Solution{Converged: allConverged(outcomes), Outcomes: func(squaredNorms []float64) []model.Outcome {
		for lane, squaredNorm := range b.withPrivate(squaredNorms) {
			outcomes[lane].Margin, outcomes[lane].SupportVectors = margin(squaredNorm), b.support(lane)
		}
		return outcomes
	}}, err
}

type blockSeparator struct {
	block    *Block
	row      simd.Row
	constant float64
}

func (w *blockSeparator) sign(i, lane int) float64 { return w.block.Sign(i, lane) }

func (w *blockSeparator) score(i int, scores []float64) {
	w.block.Vectors.Dot(&w.row, i)
	for lane := range scores {
		scores[lane] = w.block.score(&w.row, i, lane)
	}
}

func (w *blockSeparator) add(_ context.Context, i int, amounts []float64) error {
	for lane, amount := range amounts {
		w.row[lane] = float32(amount)
	}
	w.block.Move(&w.row, i, w.constant)
	return nil
}

func perceiveRows(ctx context.Context, k Rows, t problem.Targets, s problem.Settings) ([]support.Machine, error) {
	n := len(t.Of)
	w := &rowSeparator{targets: t, rows: k.Reader(s.Threads), stored: make([]bool, n), room: cmp.Or(s.Budget, n)}
	defer w.rows.Close()
	origin, spread, err := findOrigin(ctx, w.rows, n, sample(n, s))
	if err != nil {
		return nil, err
	}
	scale := scaleFor(spread, s)
	w.origin, w.constant, w.room = origin, scale.constant, w.room-len(origin.examples)
	for _, i := range origin.examples {
		w.stored[i] = true
	}
	for range t.Machines() {
		w.machines = append(w.machines, expansion{beta: make([]float64, n), dots: make([]float64, n)})
	}
	progress := problem.NewMeter(s.Progress).Task(10 * problem.TaskUnits)
	outcomes, err := perceive(ctx, w, n, len(w.machines), scale.margin, s, progress)
	if err != nil {
		return nil, err
	}
	machines := make([]support.Machine, len(outcomes))
	for m, e := range w.machines {
		var squaredNorm float64
		for i, beta := range e.beta {
			squaredNorm += float64(beta * e.dots[i])
		}
		outcomes[m].Margin = margin(squaredNorm)
		machines[m] = newMachine(e.beta, e.bias, outcomes[m])
	}
	return machines, nil
}

// A rowSeparator holds weights as coefficients, and one row serves all machines.
//
// Once its room is used up, adding an example that is not stored moves only the
// bias. Forgetting old ones instead would take them out of the mean, and with
// them the balance between the two sides.
type rowSeparator struct {
	targets  problem.Targets
	rows     RowReader
	origin   origin
	constant float64
	machines []expansion
	stored   []bool
	room     int
}

// An expansion is a weight vector as coefficients, with its inner product with
// each example, and a bias.
type expansion struct {
	beta, dots []float64
	bias       float64
}

func (w *rowSeparator) sign(i, m int) float64 { return w.targets.Sign(i, m) }

func (w *rowSeparator) score(i int, scores []float64) {
	for m := range w.machines {
		scores[m] = w.machines[m].dots[i] + w.machines[m].bias
	}
}

func (w *rowSeparator) add(ctx context.Context, i int, amounts []float64) error {
	for m, amount := range amounts {
		w.machines[m].bias += float64(amount * w.constant)
	}
	if !w.stored[i] {
		if w.room == 0 {
			return nil
		}
		w.stored[i], w.room = true, w.room-1
	}
	row, err := w.rows.Row(ctx, i)
	if err != nil {
		return err
	}
	for m, amount := range amounts {
		if amount != 0 {
			w.machines[m].add(amount, i, row, &w.origin)
		}
	}
	return nil
}

// add adds amount·(x − μ) to the weights, where x is example i with this row,
// and keeps the score at μ as it was.
func (e *expansion) add(amount float64, i int, row []float32, o *origin) {
	e.beta[i] += amount
	for _, j := range o.examples {
		e.beta[j] -= amount / float64(len(o.examples))
	}
	e.bias -= float64(amount * (o.dots[i] - o.squaredNorm))
	dots, origin := e.dots[:len(row)], o.dots[:len(row)]
	for j, k := range row {
		dots[j] += float64(amount * (float64(k) - origin[j]))
	}
}
