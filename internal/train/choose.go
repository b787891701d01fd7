package train

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/train/plan"
)

// A choice is the plan that held-out documents chose.
type choice struct {
	plan.Plan
	// kernels is how many competed.
	kernels int
	// splits, unless nil, are those that calibrate. trial is the winner's on the first
	// of them, which are tried.
	splits, tried []Split
	trial         Trial
}

// Choose returns the plan that training on some of the documents would follow for a recipe.
func (d *Dataset) Choose(ctx context.Context, r plan.Recipe, docs []int) (plan.Plan, error) {
	shape := d.Shape(docs)
	planOf := func(c plan.Candidate) (plan.Plan, error) {
		p, err := r.Plan(c, shape)
		if err != nil {
			return p, err
		}
		return p, d.census.CheckReads(p.Kernel)
	}
	chosen, err := d.choose(ctx, r.Search(shape), docs, planOf, func(int, int) {})
	return chosen.Plan, err
}

// errUnaffordable is what planOf returns for a candidate that is not to compete.
var errUnaffordable = errors.New("the candidate does not fit in memory")

// choose holds the rounds of a search among some of the documents. All candidates
// are tried on the same splits: the first of those that calibrate, so that the
// winner's fits serve for that too.
func (d *Dataset) choose(ctx context.Context, search plan.Search, docs []int, planOf func(plan.Candidate) (plan.Plan, error), progress func(done, total int)) (choice, error) {
	start, err := planOf(search.Start)
	if err != nil || len(search.Rounds) == 0 {
		return choice{Plan: start, kernels: 1}, err
	}
	if kernels, err := d.screen(ctx, search, docs, planOf); err != nil || kernels > 0 {
		return choice{Plan: start, kernels: kernels}, err
	}
	splits := d.calibrationSplits(start, docs, search.Budget.Answers)
	c := contest{d, firstSplits(slices.Values(splits), search.Budget.Answers), planOf, map[plan.Candidate]entry{}}
	leader := search.Start
	for i := 0; i < len(search.Rounds) && len(splits) > 0; i++ {
		progress(i, len(search.Rounds))
		leader, err = c.hold(ctx, search.Rounds[i], leader)
		if err != nil {
			return choice{}, err
		}
	}
	progress(1, 1)
	chosen, kernels := choice{splits: splits}, map[plan.Candidate]bool{}
	for candidate := range c.entries {
		kernels[candidate.WithC(0)] = true
	}
	if e, ok := c.entries[leader]; ok {
		chosen.tried, chosen.trial = c.splits, e.trial
	}
	chosen.kernels = max(1, len(kernels))
	chosen.Plan, err = planOf(leader)
	return chosen, err
}

// screen holds a search's first round on a sample of the documents, if it has a
// [plan.Search.Screen]. It returns how many kernels competed if that settles it, and else 0.
func (d *Dataset) screen(ctx context.Context, search plan.Search, docs []int, planOf func(plan.Candidate) (plan.Plan, error)) (kernels int, err error) {
	if search.Screen == 0 || 2*search.Screen > len(docs) { // They may be a sample already.
		return 0, nil
	}
	part := d.part(docs, search.Screen)
	split := part.Around(part.All(), part.Folds(part.All(), 3, 0)[0])
	if 2*len(part.docs) < search.Screen || !split.Usable() { // as among many copies, or in one group
		return 0, nil
	}
	c := contest{part, []Split{split}, planOf, map[plan.Candidate]entry{}}
	leader, err := c.hold(ctx, plan.Round{Rivals: search.Rounds[0].Rivals, Margin: plan.ScreenMargin}, search.Start)
	if leader != search.Start {
		return 0, err
	}
	return len(c.entries), err
}

// A contest tries candidates on the same splits, each once.
type contest struct {
	data    *Dataset
	splits  []Split
	planOf  func(plan.Candidate) (plan.Plan, error)
	entries map[plan.Candidate]entry
}

// An entry is how a candidate fared. Losses that differ by less than noise count as equal,
// and NaN says that the splits cannot judge it.
type entry struct {
	trial       Trial
	loss, noise float64
}

// hold returns the leader after a round.
func (c contest) hold(ctx context.Context, round plan.Round, leader plan.Candidate) (plan.Candidate, error) {
	const mostRepeats = 40
	for range mostRepeats {
		rivals, err := c.enter(ctx, round.Rivals(leader))
		if err != nil || len(rivals) == 0 {
			return leader, err
		}
		least := math.Inf(1)
		for _, rival := range rivals {
			least = min(least, c.entries[rival].loss)
		}
		if math.IsNaN(least) {
			break
		}
		winner := rivals[slices.IndexFunc(rivals, func(rival plan.Candidate) bool {
			e := c.entries[rival]
			return (1-round.Margin)*e.loss-e.noise <= least
		})]
		if winner == leader || !round.Repeats {
			return winner, nil
		}
		leader = winner
	}
	return leader, nil
}

// enter tries those of the rivals that are new, and returns all that can be afforded.
// Those that differ only in C make one path, on which each fit starts from the last.
func (c contest) enter(ctx context.Context, rivals []plan.Candidate) (entered []plan.Candidate, err error) {
	// roughTolerance is fine enough to compare fits on explicit weights.
	const roughTolerance = 0.05
	var kernels []plan.Candidate
	var paths []plan.Plan
	var leaves []expr.Leaf
	for _, rival := range rivals {
		p, err := c.planOf(rival)
		if errors.Is(err, errUnaffordable) || slices.Contains(entered, rival) {
			continue
		} else if err != nil {
			return nil, err
		}
		entered = append(entered, rival)
		if _, tried := c.entries[rival]; tried {
			continue
		}
		at := slices.Index(kernels, rival.WithC(0))
		if at < 0 {
			p.Cs, p.Settings.Progress = nil, nil
			if p.Form != nil && p.Settings.Tolerance > 0 {
				p.Settings.Tolerance = max(p.Settings.Tolerance, roughTolerance)
			}
			at, kernels, paths = len(kernels), append(kernels, rival.WithC(0)), append(paths, p)
		}
		paths[at].Cs = append(paths[at].Cs, rival.C)
		if p.Form != nil {
			leaves = append(leaves, p.Form.Leaves...)
		}
	}
	for _, p := range paths {
		if err := c.data.Embed(ctx, embedding.Of(p.Kernel), nil); err != nil {
			return nil, err
		}
	}
	// Indexed together, leaves that differ only in their weights are extracted once.
	if err := c.data.corpus.Index(ctx, leaves); err != nil {
		return nil, err
	}
	return entered, c.try(ctx, kernels, paths)
}

// try enters how each kernel fares along its path. Threads that the splits leave idle take other kernels.
func (c contest) try(ctx context.Context, kernels []plan.Candidate, paths []plan.Plan) error {
	together := len(paths)
	for _, p := range paths {
		together = min(together, max(1, c.data.abreast(p)/len(c.splits)))
	}
	var mu sync.Mutex
	return parallel.For(ctx, together, len(paths), func(_, at int) error {
		p := paths[at]
		p.Settings.Threads /= together
		trials, err := c.data.Try(ctx, p, c.splits...)
		for _, trial := range trials {
			e := entry{trial: trial}
			e.loss, e.noise = c.data.task.loss(c.data, trial, c.splits)
			mu.Lock()
			c.entries[kernels[at].WithC(trial.C)] = e
			mu.Unlock()
		}
		return err
	})
}
