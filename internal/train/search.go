package train

import (
	"context"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/model"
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
	for i, fold := range d.runs(all, searchFolds) {
		// With much text, half of it is test enough.
		if train, test := d.around(all, fold); len(train) > 0 && len(test) > 0 && (i%2 == 0 || shape.Bytes < hugeText) {
			s.splits = append(s.splits, [2][]int{train, test})
		}
	}
	base, err := r.Resolve(shape)
	if err != nil || len(s.splits) == 0 {
		return r, err
	}
	c := base.Cs[0]
	kernel, path := base.Kernel.String(), []float64{c / 4, c / 2, c, c * 2, c * 4}
	if r.Kernel == "" && !shape.Numeric {
		s.recipe.Cs = base.Cs
		if kernel, err = s.climb(ctx, defaultBlend(shape), progress); err != nil {
			return r, err
		}
	} else {
		path = []float64{1. / 16, 1. / 4, 1, 4, 16, 64}
	}
	if r.Kernel = kernel; len(r.Cs) == 0 && r.Learner != model.Perceptron {
		s.recipe.Cs = path
		c, _, err = s.assess(ctx, kernel)
	}
	r.Cs = []float64{c}
	progress(1, 1)
	return r, err
}

// climb makes each of the moves that helps, and returns the kernel that it ends on.
func (s *search) climb(ctx context.Context, leader blend, progress func(done, total int)) (string, error) {
	_, least, err := s.assess(ctx, leader.String())
	if err != nil {
		return "", err
	}
	done, total := 0, len(slices.Concat(moves...))+2
	for _, row := range moves {
		from := leader
		for _, move := range row {
			done++
			progress(done, total)
			b := from
			if move(&b); b == from {
				continue
			}
			_, loss, err := s.assess(ctx, b.String())
			if err != nil {
				return "", err
			}
			if loss < least {
				leader, least = b, loss
			}
		}
	}
	return leader.String(), nil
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
	c, _, err := s.assess(ctx, plan.Kernel.String())
	r.Cs = []float64{c}
	return r, err
}

type search struct {
	*Dataset
	recipe Recipe
	splits [][2][]int // training and test documents
}

// assess returns a kernel's best C, with its loss.
func (s *search) assess(ctx context.Context, kernel string) (c, loss float64, err error) {
	r := s.recipe
	r.Kernel = kernel
	plan, err := r.Resolve(Shape{})
	if err != nil {
		return 0, 0, err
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
		return 0, 0, err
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
	step := model.Best(losses)
	return plan.Cs[step], -losses[step], err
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
