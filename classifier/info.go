package classifier

import (
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/modelfile"
	"github.com/doccls/doccls/internal/model/support"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/tokenize"
)

// Info describes a model. It marshals to JSON under the names of "doccls inspect".
type Info struct {
	FormatVersion int `json:"format_version"`

	// Kernel and C are as the default rule or the search chose them.
	Kernel  string  `json:"kernel"`
	Learner Learner `json:"learner"`
	// Loss and C are zero for a perceptron.
	Loss      Loss    `json:"loss,omitempty"`
	C         float64 `json:"c,omitempty"`
	Tolerance float64 `json:"-"`
	Seed      uint64  `json:"seed"`
	// Encoders has the Name, Revision and Checksum of each that the kernel calls.
	Encoders []embedding.Identity `json:"encoders,omitempty"`
	// Pruned says that weights were dropped and quantised.
	Pruned bool `json:"-"`
	// Balanced says that the answers aim at macro-F1.
	Balanced bool `json:"balanced,omitempty"`
	// Schema is how its training data was read, and TextRules how it folds text.
	Schema    corpora.Schema `json:"-"`
	TextRules tokenize.Rules `json:"-"`

	// Labels are in byte order, and Counts gives each one's training documents.
	Labels     []string `json:"labels"`
	Counts     []int    `json:"-"`
	MultiLabel bool     `json:"multi_label"`
	Documents  int      `json:"documents"`
	// Guessed is how many more it learned from, of Options.Unlabelled.
	Guessed int `json:"guessed,omitempty"`

	// Features is the number of features stored. Dimensions is the base-10
	// logarithm of the number in the kernel's space, and may be +Inf.
	Features   int     `json:"features"`
	Dimensions float64 `json:"-"`
	// Size is the length of its file.
	Size int64 `json:"bytes"`
	// Machines has one entry for each class, or just one for two exclusive classes.
	Machines []Machine `json:"machines"`
	// SupportVectors are the keys of the documents that the model stores. A
	// model with explicit weights has none.
	SupportVectors []string `json:"-"`
	HeldOut        HeldOut  `json:"held_out"`
	// ExpectedUnfamiliar is the share of ordinary documents that are unfamiliar or give
	// no evidence. It is 0 for a model that cannot tell what is familiar.
	ExpectedUnfamiliar float64 `json:"expected_unfamiliar,omitempty"`
	// Regression is nil for a model of classes. With it there are no Labels or
	// HeldOut, and the one machine has the target's name.
	Regression *Regression `json:"regression,omitempty"`
}

// A Machine describes the learning of one class against the rest.
type Machine struct {
	Label string `json:"label"`
	// Objective is the SVM's dual, signed as LIBSVM prints it.
	Objective float64 `json:"objective,omitempty"`
	// Mistakes counts the perceptron's updates.
	Mistakes       int `json:"mistakes,omitempty"`
	SupportVectors int `json:"support_vectors"`
	// Margin is 1/‖w‖.
	Margin    float64 `json:"margin"`
	Converged bool    `json:"converged"`
}

func machineOf(label string, o model.Outcome) Machine {
	return Machine{label, o.Objective, o.Mistakes, o.SupportVectors, o.Margin, o.Converged}
}

// HeldOut says what to expect of a model, from its answers on documents that it did
// not see: held-out ones, those of Options.Validate, or those given to Calibrate.
// A model file keeps their number, Documents, and the Accuracy. A model that comes
// from Train or Calibrate also has a Baseline, MacroF1 and the counts of its Classes.
type HeldOut = calibrate.Outlook

// Info describes the model.
func (m *Model) Info() Info {
	if m.empty() {
		return Info{}
	}
	t, s := m.trained, m.trained.Options
	method := learner.Of(s.Learner)
	info := Info{
		FormatVersion: modelfile.VersionOf(m.file), Size: int64(len(m.file)),
		Kernel: t.Kernel.String(), Learner: Learner(method.Learner), Loss: Loss(method.Loss),
		Tolerance: s.Tolerance, Seed: s.Seed, Pruned: t.Lossy,
		Labels: append([]string{}, m.labels...), Documents: t.Documents,
		Features: t.Scorer.Features(), Dimensions: expr.Dimensions(t.Kernel, t.Sizes),
		Encoders: slices.Clone(t.Encoders), Schema: ownSchema(t.Schema), TextRules: expr.TextRulesOf(t.Kernel), HeldOut: m.outlook,
	}
	info.HeldOut.Classes = slices.Clone(m.outlook.Classes)
	m.head.describe(&info)
	if t.Familiarity != nil {
		info.ExpectedUnfamiliar = t.Familiarity.Expected
	}
	if method.TakesC {
		info.C = s.C
	}
	for c, o := range t.Outcomes {
		info.Machines = append(info.Machines, machineOf(t.Head.Machines()[c], o))
	}
	if stored, ok := t.Scorer.(*support.Model); ok {
		info.SupportVectors = stored.SupportVectors()
	}
	return info
}
