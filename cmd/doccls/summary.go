package main

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/learner"
)

// A trainSummary is what train says when it is done.
type trainSummary struct {
	Model     string   `json:"model"`
	Bytes     int64    `json:"bytes"`
	Documents int      `json:"documents"`
	Skipped   int      `json:"skipped"`
	Labels    []string `json:"labels"`
	Kernel    string   `json:"kernel"`
	Learner   string   `json:"learner"`
	Flags     string   `json:"flags"`
	HeldOut   *heldOut `json:"held_out"`
	Seconds   float64  `json:"seconds"`

	info            classifier.Info
	auto, validated bool
}

// heldOut is a model's accuracy on documents that its calibration fit did not see.
type heldOut struct {
	Documents int     `json:"documents"`
	Accuracy  float64 `json:"accuracy"`
}

func heldOutOf(info classifier.Info) *heldOut {
	if info.HeldOut.Documents == 0 {
		return nil
	}
	return &heldOut{info.HeldOut.Documents, info.HeldOut.Accuracy}
}

func summarize(opts *trainOptions, info classifier.Info, skipped int, took time.Duration) trainSummary {
	return trainSummary{
		Model: opts.path, Bytes: info.Size, Documents: info.Documents, Skipped: skipped, Labels: info.Labels,
		Kernel: info.Kernel, Learner: string(info.Learner), Flags: trainingFlags(info), HeldOut: heldOutOf(info),
		Seconds: took.Seconds(), info: info, auto: opts.Auto, validated: opts.Validate != nil,
	}
}

func (s trainSummary) write(w io.Writer, format output.Format, columns int) error {
	switch format {
	case output.FormatJSON:
		return output.JSON(w, s)
	case output.FormatCSV:
		var heldDocuments, heldAccuracy output.Cell
		if s.HeldOut != nil {
			heldDocuments, heldAccuracy = output.Int(s.HeldOut.Documents), output.Percent(s.HeldOut.Accuracy)
		}
		table := output.NewTable("model", "bytes", "documents", "skipped", "classes", "kernel", "learner", "held_out_documents", "held_out_accuracy", "seconds")
		table.Add(output.Text(s.Model), output.Int(int(s.Bytes)), output.Int(s.Documents), output.Int(s.Skipped), output.Int(len(s.Labels)),
			output.Text(s.Kernel), output.Text(s.Learner), heldDocuments, heldAccuracy, output.Float(s.Seconds, 3))
		return table.Write(w, format)
	}
	facts := newFacts()
	facts.add("Read", "%s in %s", output.Count(s.Documents, "document"), describeClasses(s.info))
	if s.Skipped > 0 {
		facts.add("Skipped", "%s, named above", output.Count(s.Skipped, "input"))
	} else {
		facts.add("Skipped", "nothing")
	}
	if s.auto {
		facts.add("Best", "%s", s.Flags)
	} else {
		facts.addKernel(s.Kernel, columns)
		facts.add("Learner", "%s", describeLearner(s.info))
	}
	source := "held-out document"
	if s.validated {
		source = "validation document"
	}
	facts.add("Expect", "%s", describeAccuracy(s.info, source))
	facts.add("Wrote", "%s (%s) in %s", s.Model, output.Size(s.Bytes), output.Duration(time.Duration(s.Seconds*float64(time.Second))))
	return facts.Write(w, format)
}

// facts are named lines of prose, aligned.
type facts struct{ *output.Table }

func newFacts() facts { return facts{output.NewTable()} }

func (f facts) add(name, format string, args ...any) {
	f.Add(output.Text(name), output.Text(fmt.Sprintf(format, args...)))
}

// addKernel sets the terms of a sum on lines of their own, and breaks a long one
// between arguments, if it would not fit a terminal of so many columns.
func (f facts) addKernel(kernel string, columns int) {
	if columns == 0 || len("Kernel   ")+output.Width(kernel) <= columns {
		f.add("Kernel", "%s", kernel)
		return
	}
	name, line := "Kernel", ""
	for term := range strings.SplitSeq(kernel, " + ") {
		for argument := range strings.SplitAfterSeq(term, ", ") {
			if len(line) > 2 && len("Kernel   ")+output.Width(line+argument) > columns {
				f.add(name, "%s", strings.TrimRight(line, " "))
				name, line = "", "    "
			}
			line += argument
		}
		f.add(name, "%s", line)
		name, line = "", "+ "
	}
}

// trainingFlags returns the flags that choose this model's kernel and learner.
func trainingFlags(info classifier.Info) string {
	flags, method := "--kernel "+output.ShellWord(info.Kernel), methodOf(info)
	if method.Learner != learner.Default().Learner {
		flags += " --learner " + method.Learner
	}
	if !method.HasDefaultLoss() {
		flags += " --loss " + method.Loss
	}
	if method.TakesC {
		flags += " --c " + strconv.FormatFloat(info.C, 'g', -1, 64)
	}
	return flags
}

func methodOf(info classifier.Info) *learner.Method {
	return learner.Named(string(info.Learner), string(info.Loss))
}

func describeLearner(info classifier.Info) string {
	method := methodOf(info)
	return method.Title + method.Particulars(info.C)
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

func describeAccuracy(info classifier.Info, source string) string {
	n, accuracy := info.HeldOut.Documents, info.HeldOut.Accuracy
	if n == 0 {
		return "unknown: too few documents to hold any out"
	}
	right := "right"
	if info.MultiLabel {
		right = "with every label right"
	}
	interval := report.Wilson(accuracy, n)
	return fmt.Sprintf("%s %s (%.0f–%.0f%%), from %s", output.Share(accuracy), right,
		math.Floor(100*interval.Low), math.Min(100, math.Ceil(100*interval.High)), output.Count(n, source))
}
