package inspect

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/explain"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

// An inspection is what inspect says.
type inspection struct {
	Description
	SupportVectors []string        `json:"support_vector_ids,omitempty"`
	Strongest      []explain.Class `json:"strongest,omitempty"`
}

// Print writes what a model is made of, with the lists that are not nil.
func Print(s render.Screen, info classifier.Info, supportVectors []string, strongest []explain.Class) error {
	in := inspection{Describe(info), supportVectors, strongest}
	table := in.machineTable
	if strongest != nil {
		table = in.strongestTable
	} else if supportVectors != nil {
		table = in.supportVectorTable
	}
	return render.Print(s, in, table, func() string { return in.text(s.Columns) })
}

func (in inspection) text(columns int) string {
	text := fmt.Sprintf("%s\n%s", in.facts(columns), in.machineTable())
	if in.SupportVectors != nil {
		text += fmt.Sprintf("\n%s", in.supportVectorTable())
	}
	if in.Strongest != nil {
		text += fmt.Sprintf("\nStrongest n-grams\n%s", in.strongestFacts())
	}
	return text
}

func (in inspection) facts(columns int) *render.Facts {
	f := new(render.Facts)
	addKernel(f, in.Kernel, columns)
	for _, e := range in.Encoders {
		f.Add("Encoder", "%q, revision %s, checksum %s", e.Name, cmp.Or(e.Revision, "none"), e.Checksum)
	}
	f.Add("Learner", "%s", describeLearner(in.Info))
	f.Add("Data", "%s", describeTargets(in.Info))
	addGuessed(f, in.Info)
	f.Add("Reads", "%s", describeReads(in.Reads))
	if in.Regression != nil {
		addErrors(f, in.Regression, "held-out document")
	} else {
		f.Add("Expect", "%s", describeAccuracy(in.HeldOut, in.MultiLabel, "held-out document"))
	}
	if in.ExpectedUnfamiliar > 0 {
		f.Add("Doubts", "unfamiliar documents, and about %s of ordinary ones", output.Share(in.ExpectedUnfamiliar))
	} else {
		f.Add("Doubts", "nothing: it cannot tell unfamiliar documents until it is calibrated on ten or more")
	}
	f.Add("Space", "%s", describeDimensions(in.Dimensions))
	if kept := len(in.Info.SupportVectors); kept > 0 {
		f.Add("Stored", "%s, with %s", output.Count(kept, "support vector"), output.Count(in.Features, "feature"))
	} else {
		f.Add("Stored", "weights of %s", output.Count(in.Features, "feature"))
	}
	f.Add("File", "%s, format %d", output.Size(in.Size), in.FormatVersion)
	return f
}

// describeReads words what a model remembers as the flags that it stands for.
func describeReads(r Reads) string {
	var flags []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags = append(flags, flag, output.ShellWord(value))
			}
		}
	}
	add("--text-column", r.TextColumns...)
	add("--label-column", r.LabelColumns...)
	add("--label-separator", r.LabelSeparator)
	add("--target-column", r.TargetColumn)
	add("--vector-column", r.VectorColumn)
	add("--depth", r.Depth)
	if r.Names {
		flags = append(flags, "--names")
	}
	add("--ocr --ocr-language", r.OCR)
	rules := fmt.Sprintf("text rules %d", r.TextRules)
	if flags == nil {
		return "by " + rules
	}
	return "as with " + strings.Join(flags, " ") + ", by " + rules
}

func (in inspection) strongestFacts() *render.Facts {
	f := new(render.Facts)
	for _, class := range in.Strongest {
		var grams []string
		for _, gram := range class.Grams {
			grams = append(grams, explain.Quote(gram.Field, gram.Text))
		}
		f.Add(class.Label, "%s", strings.Join(grams, " "))
	}
	return f
}

func describeDimensions(log10 float64) string {
	switch {
	case math.IsInf(log10, 1):
		return "infinitely many dimensions"
	case log10 < 9:
		return output.Count(int(math.Round(math.Pow(10, log10))), "dimension")
	}
	return fmt.Sprintf("about 10^%.0f dimensions", log10)
}

func (in inspection) machineTable() *output.Table {
	effort := "objective"
	if methodOf(in.Info).CountsMistakes {
		effort = "mistakes"
	}
	table := output.NewTable("label", "margin", "support_vectors", effort, "converged")
	for _, m := range in.Machines {
		cell := output.Float(m.Objective, 6)
		if methodOf(in.Info).CountsMistakes {
			cell = output.Int(m.Mistakes)
		}
		table.Add(output.Text(m.Label), output.Number(m.Margin, fmt.Sprintf("%#.4g", m.Margin)),
			output.Int(m.SupportVectors), cell, output.Text(strconv.FormatBool(m.Converged)))
	}
	return table
}

func (in inspection) supportVectorTable() *output.Table {
	table := output.NewTable("support_vector")
	for _, id := range in.SupportVectors {
		table.Add(output.Text(id))
	}
	return table
}

func (in inspection) strongestTable() *output.Table {
	table := output.NewTable("label", "text", "field", "weight", "documents")
	for _, class := range in.Strongest {
		for _, g := range class.Grams {
			table.Add(output.Text(class.Label), output.Text(g.Text), output.Text(g.Field), output.Float(g.Weight, 4), output.Int(g.Documents))
		}
	}
	return table
}
