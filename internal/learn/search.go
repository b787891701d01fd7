package learn

import (
	"context"
	"math"

	"github.com/doccls/doccls/internal/parallel"
)

// moves are the changes that Search tries, in order. Each row offers
// alternatives to the best blend so far.
var moves = [][]func(*blend){
	{func(b *blend) { b.chars = 0.5 }, func(b *blend) { b.chars = 1 }, func(b *blend) { b.chars = 2 }},
	{func(b *blend) { b.contrast /= 2 }, func(b *blend) { b.contrast *= 2 }, func(b *blend) { b.contrast = 0 }},
	{func(b *blend) { b.idf = max(0, b.idf-0.5) }, func(b *blend) { b.idf += 0.5 }},
	{func(b *blend) { b.orders = falling }, func(b *blend) { b.orders = even }, func(b *blend) { b.orders = [3]float64{1, 0.25, 0.0625} }},
	{func(b *blend) { b.logCounts = !b.logCounts }},
}

// searchFolds is the number of runs into which Search cuts each class.
const searchFolds = 4

// Search looks for a better kernel and C than the default's, by
// cross-validation on the dataset alone and with a fixed list of trials. It
// keeps the recipe's Kernel or Cs if it has them, and searches only the rest.
func (d *Dataset) Search(ctx context.Context, r Recipe, progress func(done, total int)) (Recipe, error) {
	all := d.All()
	shape := d.Shape(all)
	s := search{Dataset: d, recipe: r}
	for _, fold := range d.runs(all, searchFolds) {
		if train, test := d.around(all, fold); len(train) > 0 && len(test) > 0 {
			s.splits = append(s.splits, [2][]int{train, test})
		}
	}
	if len(s.splits) == 0 {
		return r, nil
	}
	base, err := r.Resolve(shape)
	if err != nil {
		return r, err
	}
	if len(r.Cs) == 0 {
		if s.recipe.Cs = []float64{base.Cs[0] / 2, base.Cs[0], base.Cs[0] * 2}; shape.Multi {
			s.recipe.Cs = widePath
		}
	}
	rows := moves
	if r.Kernel != "" || shape.Numeric {
		if rows = nil; len(r.Cs) == 0 {
			s.recipe.Cs = []float64{1. / 16, 1. / 4, 1, 4, 16, 64}
		}
	}
	done, total := 0, 1
	for _, row := range rows {
		total += len(row)
	}
	best, err := s.assess(ctx, base.Kernel.String())
	leader := defaultBlend(shape)
	for _, row := range rows {
		from := leader
		for _, move := range row {
			done++
			progress(done, total)
			b := from
			if move(&b); b == from || err != nil {
				continue
			}
			var c candidate
			if c, err = s.assess(ctx, b.String()); err == nil && c.loss < best.loss {
				best, leader = c, b
			}
		}
	}
	progress(total, total)
	r.Kernel, r.Cs = best.kernel, []float64{best.c}
	return r, err
}

// widePath spans labels from very noisy to clean.
var widePath = []float64{0.03, 0.1, 0.3, 1}

// ChooseC returns the recipe with the C that does best on held-out documents.
// The default uses it where documents have several labels: those are often
// matters of opinion, and the best C then differs tenfold from one collection
// to the next.
func (d *Dataset) ChooseC(ctx context.Context, r Recipe) (Recipe, error) {
	plan, err := r.Resolve(d.Shape(d.All()))
	train, test := d.HoldOut(d.All(), 0.2, r.Seed+1)
	if err != nil || len(test) < 50 {
		return r, err
	}
	s := search{Dataset: d, recipe: r, splits: [][2][]int{{train, test}}}
	s.recipe.Cs = widePath
	best, err := s.assess(ctx, plan.Kernel.String())
	r.Cs = []float64{best.c}
	return r, err
}

type search struct {
	*Dataset
	recipe Recipe
	splits [][2][]int // training and test documents
}

type candidate struct {
	kernel  string
	c, loss float64
}

// assess returns a kernel's best C, with its loss.
func (s *search) assess(ctx context.Context, kernel string) (candidate, error) {
	r := s.recipe
	r.Kernel = kernel
	plan, err := r.Resolve(Shape{})
	if err != nil {
		return candidate{}, err
	}
	together := 1
	if plan.Form != nil {
		together = min(plan.Settings.Threads, len(s.splits))
		plan.Settings.Threads /= together
	}
	trials := make([][]Trial, len(s.splits))
	err = parallel.For(ctx, together, len(s.splits), func(_, i int) (err error) {
		trials[i], err = s.try(ctx, s.splits[i][0], s.splits[i][1], plan)
		return err
	})
	if err != nil {
		return candidate{}, err
	}
	losses := make([]float64, len(plan.Cs))
	err = parallel.For(ctx, s.threads, len(plan.Cs), func(_, step int) error {
		var scores [][]float64
		var docs []int
		for i, split := range s.splits {
			scores, docs = append(scores, trials[i][step].Scores...), append(docs, split[1]...)
		}
		losses[step] = -s.brier(scores, docs)
		return nil
	})
	step := Best(losses)
	return candidate{kernel, plan.Cs[step], -losses[step]}, err
}

// brier returns the mean squared error of the calibrated probabilities. It
// ranks kernels much as their error rates do, with far less noise.
func (s *search) brier(scores [][]float64, docs []int) float64 {
	t := s.Targets.Subset(docs)
	calibration, p, sum := Calibrate(scores, t), make([]float64, t.Classes), 0.0
	for i, row := range scores {
		calibration.Probabilities(row, p)
		for _, c := range t.Of[i] {
			p[c]--
		}
		for _, miss := range p {
			sum += float64(miss * miss)
		}
	}
	if math.IsNaN(sum) {
		return math.Inf(1)
	}
	return sum / float64(len(scores))
}
