package train

import (
	"context"

	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/shard"
)

// onShards is the source of documents on disk or on a cluster.
type onShards struct {
	store  shard.Store
	census *plan.Census
}

func (s onShards) Census() *plan.Census { return s.census }

// sample returns as many documents as could be trained on in the job's memory,
// and at most half.
func (s onShards) sample(ctx context.Context, job Job, p plan.Plan, search plan.Search) (*Dataset, error) {
	if len(search.Rounds) == 0 {
		return nil, nil
	}
	share := float64(job.Memory) / float64(shard.Need(s.census, p))
	if job.Auto {
		share /= 8 // the search also indexes characters
	} else {
		share /= 2 // there is room for a rival
	}
	docs, err := shard.Sample(ctx, s.store, min(0.5, share), job.Seed)
	if err != nil {
		return nil, err
	}
	data, err := NewDataset(docs, job.Threads)
	if err == nil {
		err = data.GroupBy(job.Schema.Group)
	}
	if err != nil && job.Auto {
		return nil, setting.Errorf("too few documents fit in this memory to search on; raise %v: %w", setting.Memory, err)
	}
	return data, nil
}

func (s onShards) extract(ctx context.Context, c choice, holdOut bool) (extraction, error) {
	fitter, err := shard.NewFitter(ctx, s.store, s.census, c.Plan, holdOut)
	return sharded{fitter, s.census, c.Settings.Threads}, err
}

// sharded is the extraction of documents on shards.
type sharded struct {
	fitter  *shard.Fitter
	census  *plan.Census
	threads int
}

func (x sharded) holdOut(ctx context.Context) (calibrate.Answers, *calibrate.Latest, error) {
	held := x.fitter.Held
	targets := taskOf(x.census.Head("")).targets(held)
	if len(held) == 0 {
		return calibrate.Answers{Targets: targets}, nil, nil
	}
	scorer, err := x.fitter.FitWithoutHeld(ctx)
	if err != nil {
		return calibrate.Answers{}, nil, err
	}
	answers, err := Score(ctx, scorer, held, targets, x.threads)
	return answers, nil, err
}

func (sharded) abreast() bool { return false }

func (x sharded) fitAll(ctx context.Context, m *model.Model) (err error) {
	m.Kernel, m.Sizes = x.fitter.Kernel, x.fitter.Sizes
	m.Scorer, m.Outcomes, err = x.fitter.FitAll(ctx)
	return err
}
