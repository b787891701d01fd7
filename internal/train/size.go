package train

import (
	"cmp"
	"errors"

	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/modelfile"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/internal/train/plan"
)

// mostAnswers is how many held-out answers a model keeps.
const mostAnswers = 10_000

// tinyTolerance is the default kernel's on tiny data. Scores there are so close
// that the order of a solver which stops early would decide the answers.
const tinyTolerance = 0.01

// resolve returns the first plan for the job's model, given the recipe that was
// chosen for it.
func (job Job) resolve(chosen plan.Recipe, census *plan.Census) (plan.Plan, error) {
	p, err := chosen.Resolve(census.Shape())
	if err != nil {
		return p, err
	}
	return job.compress(p, census)
}

// compress settles how exact a plan's weights are: a kernel that the job names
// stays exact, and one that was chosen for text alone is pruned and quantised.
func (job Job) compress(p plan.Plan, census *plan.Census) (plan.Plan, error) {
	p.Answers = mostAnswers
	if p.Form == nil {
		return p, nil
	}
	if job.Kernel != "" || job.Schema.Vector != "" || census.Shape().Numeric {
		p.Settings.Tolerance = cmp.Or(job.Tolerance, job.Method().WeightTolerance)
	} else {
		p.Compression.Lossy = true
	}
	if census.Documents < tinyData && job.Tolerance == 0 && job.Method().TakesC && p.Compression.Lossy {
		p.Settings.Tolerance = tinyTolerance
	}
	if job.MaxSize == 0 {
		return p, nil
	}
	p.Answers = int(min(mostAnswers, job.MaxSize/200))
	rest := sizeBesideWeights(census, p)
	if rest >= job.MaxSize {
		return p, errTooSmall(job.MaxSize, rest)
	}
	p.Compression = weights.Compression{Lossy: true, MaxSize: job.MaxSize - rest}
	return p, nil
}

// sizeBesideWeights returns the bytes of the model's file that cannot be pruned.
func sizeBesideWeights(census *plan.Census, p plan.Plan) int64 {
	m := describe(census, p)
	m.Outcomes, m.HeldOut.Answers = make([]model.Outcome, census.Machines()), make([]float32, p.Answers)
	if m.Regression != nil {
		m.HeldOut.Answers = nil
	}
	if m.Multi {
		m.Calibration.Curves = make([]model.Curve, len(m.Labels))
	} else if p.Balanced {
		m.Calibration.Offsets = make([]float64, len(m.Labels))
	}
	m.Calibration.Balanced = p.Balanced
	return int64(len(modelfile.Encode(m)))
}

// inTermsOfFile restates an error about the size of the weights as one about
// the size of the file.
func (job Job) inTermsOfFile(err error, p plan.Plan) error {
	if small, ok := errors.AsType[*weights.TooSmallError](err); ok {
		return errTooSmall(job.MaxSize, job.MaxSize-p.Compression.MaxSize+small.Least)
	}
	return err
}

func errTooSmall(limit, least int64) error {
	return setting.Errorf("no model of this data fits in %d bytes; raise %v well above %d", limit, setting.MaxSize, least)
}
