package classifier

import (
	"math"
	"strconv"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train/learner"
)

// A Description is an Info in the form that marshals to the JSON of "doccls inspect".
type Description struct {
	FormatVersion int      `json:"format_version"`
	Kernel        string   `json:"kernel"`
	Learner       Learner  `json:"learner"`
	Loss          Loss     `json:"loss,omitempty"`
	C             float64  `json:"c,omitempty"`
	Seed          uint64   `json:"seed"`
	Balanced      bool     `json:"balanced,omitempty"`
	Labels        []string `json:"labels"`
	MultiLabel    bool     `json:"multi_label"`
	Documents     int      `json:"documents"`
	Guessed       int      `json:"guessed,omitempty"`
	Features      int      `json:"features"`
	// Dimensions is nil for a space of infinite dimension.
	Dimensions *float64 `json:"log10_dimensions"`
	Bytes      int64    `json:"bytes"`
	// HeldOut is nil if no document was held out.
	HeldOut    *HeldOutDescription  `json:"held_out"`
	Machines   []MachineDescription `json:"machines"`
	Regression *Regression          `json:"regression,omitempty"`
	Reads      ReadsDescription     `json:"reads"`
}

// A ReadsDescription is a model's Schema and TextRules within a Description. It
// leaves out what is as by default.
type ReadsDescription struct {
	TextColumns    []string `json:"text_columns,omitempty"`
	LabelColumns   []string `json:"label_columns,omitempty"`
	LabelSeparator string   `json:"label_separator,omitempty"`
	TargetColumn   string   `json:"target_column,omitempty"`
	VectorColumn   string   `json:"vector_column,omitempty"`
	// Depth is a number above 1, or "all".
	Depth string `json:"depth,omitempty"`
	Names bool   `json:"names,omitempty"`
	// TextRules counts from 1.
	TextRules int `json:"text_rules"`
}

func (info Info) reads() ReadsDescription {
	s := info.Schema
	r := ReadsDescription{
		TextColumns: s.Text, LabelColumns: s.Labels, LabelSeparator: s.LabelSeparator,
		TargetColumn: s.Target, VectorColumn: s.Vector, Names: s.Names, TextRules: 1 + int(info.TextRules),
	}
	if s.Depth == corpora.AllLevels {
		r.Depth = "all"
	} else if s.Depth > 1 {
		r.Depth = strconv.Itoa(s.Depth)
	}
	return r
}

// A HeldOutDescription is a HeldOut within a Description.
type HeldOutDescription struct {
	Documents int     `json:"documents"`
	Accuracy  float64 `json:"accuracy"`
}

// A MachineDescription is a Machine within a Description. It has an Objective
// or Mistakes, according to its learner.
type MachineDescription struct {
	Label          string   `json:"label"`
	Objective      *float64 `json:"objective,omitempty"`
	Mistakes       *int     `json:"mistakes,omitempty"`
	SupportVectors int      `json:"support_vectors"`
	Margin         float64  `json:"margin"`
	Converged      bool     `json:"converged"`
}

// Description returns what [encoding/json] can marshal. It may refuse the Info
// itself, whose Dimensions can be +Inf.
func (info Info) Description() Description {
	d := Description{
		FormatVersion: info.FormatVersion, Kernel: info.Kernel, Learner: info.Learner, Loss: info.Loss, Seed: info.Seed, Balanced: info.Balanced,
		Labels: info.Labels, MultiLabel: info.MultiLabel, Documents: info.Documents, Guessed: info.Guessed,
		Features: info.Features, Bytes: info.Size, Regression: info.Regression, Reads: info.reads(),
	}
	if info.Regression != nil {
		d.Labels = []string{} // a list in JSON
	}
	if !math.IsInf(info.Dimensions, 0) {
		d.Dimensions = &info.Dimensions
	}
	if info.HeldOut.Documents > 0 {
		d.HeldOut = &HeldOutDescription{info.HeldOut.Documents, info.HeldOut.Accuracy}
	}
	method := learner.Named(string(info.Learner), string(info.Loss))
	if method == nil {
		return d
	}
	if method.TakesC {
		d.C = info.C
	}
	for _, m := range info.Machines {
		machine := MachineDescription{Label: m.Label, SupportVectors: m.SupportVectors, Margin: m.Margin, Converged: m.Converged}
		if method.CountsMistakes {
			machine.Mistakes = &m.Mistakes
		} else {
			machine.Objective = &m.Objective
		}
		d.Machines = append(d.Machines, machine)
	}
	return d
}
