package inspect

import (
	"strconv"
	"strings"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/learner"
)

// A Training is a finished run of train.
type Training struct {
	Path    string
	Info    classifier.Info
	Options classifier.Options
	// Skipped counts the inputs that could not be read, and NoLabel the rows that have none.
	Skipped, NoLabel int
	// Filed counts the files that were left out as guesses of sort.
	Filed int
	Took  time.Duration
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
	NoLabel    int                    `json:"no_label,omitempty"`
	Filed      int                    `json:"filed_guesses,omitempty"`
	Encodings  []string               `json:"guessed_encodings,omitempty"`
	Labels     []string               `json:"labels"`
	Kernel     string                 `json:"kernel"`
	Learner    string                 `json:"learner"`
	Flags      string                 `json:"flags"`
	HeldOut    *heldOut               `json:"held_out"`
	Latest     *latest                `json:"latest,omitempty"`
	Seconds    float64                `json:"seconds"`
	Regression *classifier.Regression `json:"regression,omitempty"`
}

// Print writes the summary of a run of train.
func (t Training) Print(s render.Screen) error {
	return render.Print(s, t.record(), t.record().table, t.facts().String)
}

func (t Training) record() TrainingRecord {
	info := t.Info
	record := TrainingRecord{
		Model: t.Path, Bytes: info.Size, Documents: info.Documents, Skipped: t.Skipped, NoLabel: t.NoLabel, Filed: t.Filed, Labels: info.Labels,
		Kernel: info.Kernel, Learner: string(info.Learner), Flags: trainingFlags(info), HeldOut: heldOutOf(t.Info.HeldOut),
		Guessed: info.Guessed, Encodings: t.Encodings, Seconds: t.Took.Seconds(), Regression: info.Regression, Latest: latestOf(info),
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

func (t Training) facts() *render.Facts {
	f := new(render.Facts)
	source := "held-out document"
	if t.Options.Validate != nil {
		source = "validation document"
	}
	addOutlook(f, t.Info, source)
	f.Add("Read", "%s", describeTargets(t.Info))
	if len(t.Options.Classes) > 0 {
		f.Add("Names", "each line of --classes counts as one of those documents")
	}
	if len(t.Encodings) > 0 {
		f.Add("Encoding", "guessed %s where the text is not UTF-8; --encoding overrules that", strings.Join(t.Encodings, ", "))
	}
	addGuessed(f, t.Info)
	addNoLabel(f, t.NoLabel)
	if t.Filed > 0 {
		f.Add("Left out", "%s that sort filed and nobody has moved since", output.Count(t.Filed, "file"))
	}
	addSkipped(f, t.Skipped)
	if t.Options.Kernel != "" {
		f.Add("Kernel", "%s", output.Excerpt(t.Info.Kernel, 70))
	} else {
		f.Add("Kernel", "%s", nameKernel(t.Info.Kernel))
	}
	f.Add("Learner", "%s", describeLearner(t.Info))
	t.addEncoder(f)
	if t.Options.Auto {
		f.Add("Best", "%s", trainingFlags(t.Info))
	}
	f.Add("Wrote", "%s (%s) in %s", t.Path, output.Size(t.Info.Size), output.Duration(t.Took))
	return f
}

// fewLabels is the mean size of a class below which an encoder mostly helps.
const fewLabels = 20

// addEncoder says that an encoder was of no use, or suggests one.
func (t Training) addEncoder(f *render.Facts) {
	o, info := t.Options, t.Info
	switch {
	case len(info.Encoders) > 0 || o.Teacher != "" || o.Kernel != "":
	case o.Embed != "":
		f.Add("Encoder", "left out, since the held-out documents did as well without it")
	case info.Documents < fewLabels*len(info.Labels) && strings.Contains(info.Kernel, "words("):
		f.Add("Try", "--embed english, or multilingual: with few labels, a pretrained encoder often helps")
	}
}

func addGuessed(f *render.Facts, info classifier.Info) {
	if info.Guessed > 0 {
		f.Add("Guessed", "classes for %s", output.Count(info.Guessed, "unlabelled document"))
	}
}

func addNoLabel(f *render.Facts, rows int) {
	if rows > 0 {
		f.Add("Left out", "%s with no label or target", output.Count(rows, "row"))
	}
}

func addSkipped(f *render.Facts, inputs int) {
	if inputs > 0 {
		f.Add("Skipped", "%s, named above", output.Count(inputs, "input"))
	} else {
		f.Add("Skipped", "nothing")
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
