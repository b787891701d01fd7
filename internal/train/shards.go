package train

import (
	"context"
	"fmt"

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
func (s onShards) sample(ctx context.Context, job Job) (*Dataset, error) {
	p, err := job.resolve(job.Recipe, s.census)
	if err != nil {
		return nil, err
	}
	share := float64(job.Memory) / float64(shard.Need(s.census, p))
	if job.Auto {
		share /= 8 // the search also indexes characters
	}
	docs, err := shard.Sample(ctx, s.store, min(0.5, share), job.Seed)
	if err != nil {
		return nil, err
	}
	data, err := NewDataset(docs, job.Threads)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errSmallSample, err)
	}
	return data, nil
}

var errSmallSample = setting.Errorf("too few documents fit in this memory to search on; raise %v", setting.Memory)

// extract takes the first plan: each further one would cost all the passes again.
func (s onShards) extract(ctx context.Context, plans []plan.Plan, holdOut bool) (extraction, plan.Plan, error) {
	p := plans[0]
	fitter, err := shard.NewFitter(ctx, s.store, s.census, p, holdOut)
	return sharded{fitter, s.census, p.Settings.Threads}, p, err
}

// sharded is the extraction of documents on shards.
type sharded struct {
	fitter  *shard.Fitter
	census  *plan.Census
	threads int
}

func (x sharded) holdOut(ctx context.Context) (calibrate.Answers, error) {
	held := x.fitter.Held
	targets := TargetsOf(held, x.census.Labels(), x.census.Multi)
	if len(held) == 0 {
		return calibrate.Answers{Targets: targets}, nil
	}
	scorer, err := x.fitter.FitWithoutHeld(ctx)
	if err != nil {
		return calibrate.Answers{}, err
	}
	return Score(ctx, scorer, held, targets, x.threads)
}

func (x sharded) fitAll(ctx context.Context, m *model.Model) (err error) {
	m.Kernel, m.Sizes = x.fitter.Kernel, x.fitter.Sizes
	m.Scorer, m.Outcomes, err = x.fitter.FitAll(ctx)
	return err
}
