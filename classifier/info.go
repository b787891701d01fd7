package classifier

import (
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model/modelfile"
	"github.com/doccls/doccls/internal/model/support"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/tokenize"
)

// Info describes a model.
type Info struct {
	FormatVersion int
	// Size is the length of its file.
	Size int64

	// Kernel and C are as the default rule or the search chose them.
	Kernel  string
	Learner Learner
	// Loss is "" for a perceptron.
	Loss         Loss
	C, Tolerance float64
	Seed         uint64
	// Pruned says that weights were dropped and quantised.
	Pruned bool
	// Balanced says that the answers aim at macro-F1.
	Balanced bool `json:",omitempty"`
	// Schema is how its training data was read, and TextRules how it folds text.
	Schema    corpora.Schema `json:"-"`
	TextRules tokenize.Rules `json:"-"`

	// Labels are in byte order, and Counts gives each one's training documents.
	Labels     []string
	Counts     []int
	MultiLabel bool
	Documents  int
	// Guessed is how many more it learned from, of Options.Unlabelled.
	Guessed int `json:",omitempty"`

	// Features is the number of features stored. Dimensions is the base-10
	// logarithm of the number in the kernel's space, and may be +Inf.
	Features   int
	Dimensions float64
	// Machines has one entry for each class, or just one for two exclusive classes.
	Machines []Machine
	// SupportVectors are the keys of the documents that the model stores. A
	// model with explicit weights has none.
	SupportVectors []string
	HeldOut        HeldOut
	// Regression is nil for a model of classes. With it there are no Labels or
	// HeldOut, and the one machine has the target's name.
	Regression *Regression `json:",omitempty"`
}

// A Machine describes the learning of one class against the rest.
type Machine struct {
	Label string
	// Objective is the SVM's dual, signed as LIBSVM prints it.
	Objective      float64
	SupportVectors int
	// Margin is 1/‖w‖.
	Margin float64
	// Mistakes counts the perceptron's updates.
	Mistakes  int
	Converged bool
}

// HeldOut is the accuracy on the documents that calibrated the model. There are
// none if no class had a document to spare.
type HeldOut struct {
	Documents int
	Accuracy  float64
}

// Info describes the model. For JSON, see [Info.Description].
func (m *Model) Info() Info {
	if m.empty() {
		return Info{}
	}
	t, s := m.trained, m.trained.Options
	method := learner.Of(s.Learner)
	info := Info{
		FormatVersion: modelfile.VersionOf(m.file), Size: int64(len(m.file)),
		Kernel: t.Kernel.String(), Learner: Learner(method.Learner), Loss: Loss(method.Loss),
		C: s.C, Tolerance: s.Tolerance, Seed: s.Seed, Pruned: t.Lossy, Balanced: t.Calibration.Balanced,
		Labels: slices.Clone(t.Labels), Counts: slices.Clone(t.Counts), MultiLabel: t.Multi, Documents: t.Documents,
		Features: t.Scorer.Features(), Dimensions: expr.Dimensions(t.Kernel, t.Sizes),
		HeldOut: HeldOut{t.HeldOut.Documents, float64(t.HeldOut.Right) / float64(max(1, t.HeldOut.Documents))},
	}
	info.Regression, info.Schema, info.TextRules = m.regression(), ownSchema(t.Schema), expr.TextRulesOf(t.Kernel)
	if !t.Multi && len(t.Counts) > 1 {
		info.Documents = 0
		for _, count := range t.Counts {
			info.Documents += count
		}
		info.Guessed = t.Documents - info.Documents
	}
	for c, o := range t.Outcomes {
		info.Machines = append(info.Machines, Machine{t.MachineName(c), o.Objective, o.SupportVectors, o.Margin, o.Mistakes, o.Converged})
	}
	if stored, ok := t.Scorer.(*support.Model); ok {
		info.SupportVectors = stored.SupportVectors()
	}
	return info
}
