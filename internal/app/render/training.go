package render

import (
	"strconv"
	"strings"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/learner"
)

// A Training is a finished run of train.
type Training struct {
	Path    string
	Info    classifier.Info
	Outlook classifier.Outlook
	Options classifier.Options
	Skipped int
	Took    time.Duration
	// Encodings are those that were guessed.
	Encodings []string
}

// A TrainingRecord is a Training in JSON.
type TrainingRecord struct {
	Model      string                 `json:"model"`
	Bytes      int64                  `json:"bytes"`
	Documents  int                    `json:"documents"`
	Guessed    int                    `json:"guessed,omitempty"`
	Skipped    int                    `json:"skipped"`
	Encodings  []string               `json:"guessed_encodings,omitempty"`
	Labels     []string               `json:"labels"`
	Kernel     string                 `json:"kernel"`
	Learner    string                 `json:"learner"`
	Flags      string                 `json:"flags"`
	HeldOut    *heldOut               `json:"held_out"`
	Seconds    float64                `json:"seconds"`
	Regression *classifier.Regression `json:"regression,omitempty"`
}

// Training writes the summary of a run of train.
func (s Screen) Training(t Training) error {
	switch s.Format {
	case output.FormatJSON:
		return output.JSON(s.W, t.record())
	case output.FormatCSV:
		return s.table(t.record().table())
	}
	return s.table(t.facts(s.Columns).Table)
}

func (t Training) record() TrainingRecord {
	info := t.Info
	record := TrainingRecord{
		Model: t.Path, Bytes: info.Size, Documents: info.Documents, Skipped: t.Skipped, Labels: info.Labels,
		Kernel: info.Kernel, Learner: string(info.Learner), Flags: trainingFlags(info), HeldOut: heldOutOf(t.Outlook),
		Guessed: info.Guessed, Encodings: t.Encodings, Seconds: t.Took.Seconds(), Regression: info.Regression,
	}
	if info.Regression != nil {
		record.Labels, record.HeldOut = []string{}, nil
	}
	return record
}

func (r TrainingRecord) table() *output.Table {
	if r.Regression != nil {
		return r.regressionTable()
	}
	var heldDocuments, heldAccuracy, baseline, macroF1 output.Cell
	if r.HeldOut != nil {
		heldDocuments, heldAccuracy = output.Int(r.HeldOut.Documents), output.Percent(r.HeldOut.Accuracy)
		baseline, macroF1 = output.Percent(r.HeldOut.Baseline), output.Float(r.HeldOut.MacroF1, 3)
	}
	table := output.NewTable("model", "bytes", "documents", "skipped", "classes",
		"kernel", "learner", "held_out_documents", "held_out_accuracy", "seconds", "held_out_baseline", "held_out_macro_f1")
	table.Add(output.Text(r.Model), output.Int(int(r.Bytes)), output.Int(r.Documents), output.Int(r.Skipped), output.Int(len(r.Labels)),
		output.Text(r.Kernel), output.Text(r.Learner), heldDocuments, heldAccuracy, output.Float(r.Seconds, 3), baseline, macroF1)
	return table
}

func (t Training) facts(columns int) facts {
	f := newFacts()
	f.add("Read", "%s", describeTargets(t.Info))
	if len(t.Encodings) > 0 {
		f.add("Encoding", "guessed %s where the text is not UTF-8; --encoding overrules that", strings.Join(t.Encodings, ", "))
	}
	f.addGuessed(t.Info)
	f.addSkipped(t.Skipped)
	if t.Options.Auto || t.Outlook.Recipes > 1 {
		f.add("Best", "%s", trainingFlags(t.Info))
	} else {
		f.addKernel(t.Info.Kernel, columns)
		f.add("Learner", "%s", describeLearner(t.Info))
	}
	source := "held-out document"
	if t.Options.Validate != nil {
		source = "validation document"
	}
	if t.Info.Regression != nil {
		f.addErrors(t.Info.Regression, source)
	} else {
		f.addOutlook(t.Outlook, t.Info.MultiLabel, source)
	}
	f.add("Wrote", "%s (%s) in %s", t.Path, output.Size(t.Info.Size), output.Duration(t.Took))
	return f
}

func (f facts) addGuessed(info classifier.Info) {
	if info.Guessed > 0 {
		f.add("Guessed", "classes for %s", output.Count(info.Guessed, "unlabelled document"))
	}
}

func (f facts) addSkipped(inputs int) {
	if inputs > 0 {
		f.add("Skipped", "%s, named above", output.Count(inputs, "input"))
	} else {
		f.add("Skipped", "nothing")
	}
}

// trainingFlags returns the flags that choose this model's kernel and learner.
func trainingFlags(info classifier.Info) string {
	flags, method := "--kernel "+output.ShellWord(info.Kernel), methodOf(info)
	if method.Learner != learner.Default().Learner && !method.Regresses {
		flags += " --learner " + method.Learner
	}
	if !method.HasDefaultLoss() {
		flags += " --loss " + method.Loss
	}
	if method.TakesC {
		flags += " --c " + strconv.FormatFloat(info.C, 'g', -1, 64)
	}
	if info.Balanced {
		flags += " --balanced"
	}
	return flags
}

func methodOf(info classifier.Info) *learner.Method {
	return learner.Named(string(info.Learner), string(info.Loss))
}

func describeLearner(info classifier.Info) string {
	method := methodOf(info)
	text := method.Title + method.Particulars(info.C)
	if info.Balanced {
		text += ", balanced"
	}
	return text
}

// describeClasses counts the classes and names the first few.
func describeClasses(info classifier.Info) string {
	count := output.Count(len(info.Labels), "class")
	if info.MultiLabel {
		count += ", several a document"
	}
	names := strings.Join(info.Labels[:min(len(info.Labels), 50)], ", ")
	return count + ": " + output.Excerpt(names, 38)
}
