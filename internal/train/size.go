package train

import (
	"cmp"
	"errors"
	"strings"

	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/kernel/copies"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/kernel/expr"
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

// plan returns the plan for a candidate's model. A kernel that the job names stays
// exact, and one that was chosen for text is pruned and quantised.
func (job Job) plan(c plan.Candidate, census *plan.Census) (plan.Plan, error) {
	p, err := job.Plan(c, census.Shape())
	p.Answers, p.Prints, p.Settings.Progress = mostAnswers, copies.MostPrints, job.Stage("training")
	if err != nil || p.Form == nil {
		return p, err
	}
	if job.Kernel != "" || census.Shape().Numeric {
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
	p.Answers, p.Prints = int(min(mostAnswers, job.MaxSize/200)), int(min(copies.MostPrints, job.MaxSize/200))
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
	m.Outcomes, m.Head = make([]model.Outcome, census.Machines()), taskOf(m.Head).largest(p)
	for _, leaf := range expr.Embeddings(p.Kernel) {
		m.Encoders = append(m.Encoders, embedding.Identity{Name: leaf.Encoder, Checksum: strings.Repeat(" ", 128)})
	}
	m.Familiarity = &model.Familiarity{Floors: make([]float64, max(1, len(census.Counts)))}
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
