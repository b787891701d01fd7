package train

import (
	"errors"
	"fmt"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/plan"
)

// warnings returns doubts about the data of a plan's model, and about its fit.
func (job Job) warnings(m *model.Model, p plan.Plan) []error {
	all := taskOf(m.Head).doubts(len(job.Classes) > 0)
	if job.Kernel != "" && m.Schema.Vector != "" && !expr.ReadsVector(m.Kernel) {
		all = append(all, setting.Errorf("the kernel does not read %v; add linear to it", setting.VectorColumn))
	}
	if !expr.Definite(m.Kernel) {
		all = append(all, errors.New(expr.Indefinite))
	}
	var stopped []string
	for c, o := range m.Outcomes {
		if !o.Converged && !learner.Of(m.Options.Learner).CountsMistakes {
			stopped = append(stopped, m.Head.Machines()[c])
		}
	}
	if len(stopped) > 0 {
		all = append(all, fmt.Errorf("the solver did not converge for %s; wrap the kernel in norm(...), lower C or raise the tolerance", output.Some(stopped)))
	}
	if m.Kernel.String() != p.Kernel.String() {
		all = append(all, setting.Errorf("the weights of all n-grams would not fit in memory, so min_df was raised; more %v keeps more of them", setting.Memory))
	}
	return all
}
