package render

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/explain"
	"github.com/doccls/doccls/internal/base/output"
)

// An inspection is what inspect says.
type inspection struct {
	classifier.Description
	SupportVectors []string        `json:"support_vector_ids,omitempty"`
	Strongest      []explain.Class `json:"strongest,omitempty"`

	info classifier.Info
}

// Inspection writes what a model is made of, with the lists that are not nil.
func (s Screen) Inspection(info classifier.Info, supportVectors []string, strongest []explain.Class) error {
	in := inspection{info.Description(), supportVectors, strongest, info}
	switch {
	case s.Format == output.FormatJSON:
		return output.JSON(s.W, in)
	case s.Format == output.FormatCSV && in.Strongest != nil:
		return s.table(in.strongestTable())
	case s.Format == output.FormatCSV && in.SupportVectors != nil:
		return s.table(in.supportVectorTable())
	case s.Format == output.FormatCSV:
		return s.table(in.machineTable())
	}
	text := fmt.Sprintf("%s\n%s", in.facts(s.Columns), in.machineTable())
	if in.SupportVectors != nil {
		text += fmt.Sprintf("\n%s", in.supportVectorTable())
	}
	if in.Strongest != nil {
		text += fmt.Sprintf("\nStrongest n-grams\n%s", in.strongestFacts())
	}
	return s.printf("%s", text)
}

func (in inspection) facts(columns int) facts {
	f := newFacts()
	f.addKernel(in.Kernel, columns)
	f.add("Learner", "%s", describeLearner(in.info))
	f.add("Data", "%s", describeTargets(in.info))
	f.addGuessed(in.info)
	f.add("Reads", "%s", describeReads(in.Reads))
	if in.Regression != nil {
		f.addErrors(in.Regression, "held-out document")
	} else {
		f.add("Expect", "%s", describeAccuracy(in.info.HeldOut, in.info.MultiLabel, "held-out document"))
	}
	f.add("Space", "%s", describeDimensions(in.info.Dimensions))
	if kept := len(in.info.SupportVectors); kept > 0 {
		f.add("Stored", "%s, with %s", output.Count(kept, "support vector"), output.Count(in.Features, "feature"))
	} else {
		f.add("Stored", "weights of %s", output.Count(in.Features, "feature"))
	}
	f.add("File", "%s, format %d", output.Size(in.Bytes), in.FormatVersion)
	return f
}

// describeReads words what a model remembers as the flags that it stands for.
func describeReads(r classifier.ReadsDescription) string {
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
	rules := fmt.Sprintf("text rules %d", r.TextRules)
	if flags == nil {
		return "by " + rules
	}
	return "as with " + strings.Join(flags, " ") + ", by " + rules
}

func (in inspection) strongestFacts() facts {
	f := newFacts()
	for _, class := range in.Strongest {
		var grams []string
		for _, gram := range class.Grams {
			grams = append(grams, describeGram(gram.Field, gram.Text))
		}
		f.add(class.Label, "%s", strings.Join(grams, " "))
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

// describeGram quotes an n-gram, since it may hold spaces and punctuation.
func describeGram(field, text string) string {
	text = `"` + text + `"`
	if field != "" {
		return field + ":" + text
	}
	return text
}

func (in inspection) machineTable() *output.Table {
	effort := "objective"
	if methodOf(in.info).CountsMistakes {
		effort = "mistakes"
	}
	table := output.NewTable("label", "margin", "support_vectors", effort, "converged")
	for _, m := range in.info.Machines {
		cell := output.Float(m.Objective, 6)
		if methodOf(in.info).CountsMistakes {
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
