package experiment

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/metrics"
)

// formatVersion is that of results.json. Within a version, fields may be added
// but none is removed or given another meaning.
const formatVersion = 1

// Results are the content of results.json. Two runs differ only in "seconds".
type Results struct {
	FormatVersion int    `json:"format_version"`
	Version       string `json:"version"`
	// Config is the experiment file with its defaults written out.
	Config   config.File `json:"config"`
	DataSets []DataSet   `json:"data_sets"`
}

// A DataSet is what was found on one data set.
type DataSet struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"`
	Train  Split    `json:"train"`
	Test   Split    `json:"test"`
	// Validation is the data set's own split, if it has one.
	Validation Split `json:"validation,omitzero"`
	// ValidationInTrain counts as TestInTrain does.
	ValidationInTrain int `json:"validation_in_train,omitempty"`
	// TestInTrain counts the test documents whose text is also in Train.
	TestInTrain int      `json:"test_in_train"`
	Winner      Winner   `json:"winner"`
	Baseline    Baseline `json:"baseline"`
	Ranking     []Rank   `json:"ranking"`
	Trials      []Trial  `json:"trials"`
}

// A Split identifies a list of documents.
type Split struct {
	Documents int    `json:"documents"`
	SHA256    string `json:"sha256"`
}

// A Candidate is one point of the grid. The perceptron has no Loss or C, and
// the SVM's C is 0 where it is left to the default.
type Candidate struct {
	Kernel  string  `json:"kernel"`
	Learner string  `json:"learner"`
	Loss    string  `json:"loss,omitempty"`
	C       float64 `json:"c,omitempty"`
}

func (c Candidate) method() *learner.Method { return learner.Named(c.Learner, c.Loss) }

// Method names the learner with its settings, as in "svm, hinge, C = 4".
func (c Candidate) Method() string {
	method := c.Learner
	if !c.method().HasDefaultLoss() {
		method += ", " + c.Loss
	}
	if c.C > 0 {
		method += fmt.Sprint(", C = ", c.C)
	}
	return method
}

func (c Candidate) String() string { return c.Kernel + " with " + c.Method() }

func (c Candidate) family() Candidate {
	c.C = 0
	return c
}

// A Fit describes a trained candidate, with its defaults resolved.
type Fit struct {
	FittedKernel string  `json:"fitted_kernel"`
	FittedC      float64 `json:"fitted_c,omitempty"`
	Features     int     `json:"features"`
	Bytes        int64   `json:"bytes"`
	Seconds      float64 `json:"seconds"`
}

// A Trial is one candidate, trained on a share of one split's training side and
// scored on its held-out side.
type Trial struct {
	Candidate
	Seed           uint64  `json:"seed"`
	Fold           int     `json:"fold"`
	Share          float64 `json:"share"`
	TrainDocuments int     `json:"train_documents"`
	HeldDocuments  int     `json:"held_documents"`
	Scores
	Fit
	Converged bool `json:"converged"`
}

// A Rank sums up a candidate's trials of share 1. Accuracy is over all their
// answers; the other scores and Seconds are means over the trials.
type Rank struct {
	Candidate
	Scores
	Interval metrics.Interval `json:"interval"`
	// Documents were held out at least once.
	Documents int `json:"documents"`
	// Better and Worse count the documents that this candidate got right more
	// and less often than the winner. P is their sign test's, after Holm's
	// correction.
	Better  int     `json:"better"`
	Worse   int     `json:"worse"`
	P       float64 `json:"p"`
	Seconds float64 `json:"seconds"`
	Spread  *Spread `json:"spread,omitempty"`
}

// A Winner is the first of the ranking, trained on all training documents and
// scored on the test split.
type Winner struct {
	Candidate
	Seed uint64 `json:"seed"`
	// Model and Answers are the names of files beside results.json.
	Model   string `json:"model"`
	Answers string `json:"answers"`
	// Command trains the bytes of Model again, if it is run where the experiment was.
	Command string `json:"command,omitempty"`
	Scores
	Interval metrics.Interval `json:"interval"`
	// Coverage is the share of a regression's test documents that lie within their interval.
	Coverage *float64 `json:"coverage,omitempty"`
	Fit

	notes []string // are the report's on the test figures
}

func (r *Results) writeJSON(w io.Writer) error { return writeIndented(w, r) }

func writeIndented[T *Results | config.File](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func indented(f config.File) string {
	var text strings.Builder
	_ = writeIndented(&text, f) // A checked file has no number that JSON lacks.
	return text.String()
}

func (r *Results) writeCSV(w io.Writer) error { return r.table().Write(w, output.FormatCSV) }

// table has one row for each trial, and one for each winner's test.
func (r *Results) table() *output.Table {
	columns := []string{"data", "split", "kernel", "learner", "loss", "c", "seed", "fold", "share",
		"train_documents", "held_documents", "accuracy", "macro_f1", "micro_f1", "ece",
		"fitted_kernel", "fitted_c", "features", "bytes", "seconds", "converged", "train_sha256", "version"}
	further := rankingMetrics
	if slices.ContainsFunc(r.DataSets, func(d DataSet) bool { return d.Winner.RMSE != nil }) {
		further = valueMetrics
	}
	for _, m := range further {
		columns = append(columns, m.Key)
	}
	table := output.NewTable(columns...)
	number := func(x float64) output.Cell { return output.Float(x, 0) } // exact in CSV
	optional := func(x float64) output.Cell {
		if x == 0 {
			return output.Cell{}
		}
		return number(x)
	}
	for _, d := range r.DataSets {
		add := func(split string, t Trial, converged string) {
			rate := number
			if t.RMSE != nil {
				rate = optional
			}
			row := []output.Cell{output.Text(d.Name), output.Text(split), output.Text(t.Kernel), output.Text(t.Learner), output.Text(t.Loss),
				optional(t.C), output.Text(strconv.FormatUint(t.Seed, 10)), optional(float64(t.Fold)), number(t.Share),
				output.Int(t.TrainDocuments), output.Int(t.HeldDocuments), rate(t.Accuracy), rate(t.MacroF1), rate(t.MicroF1), rate(t.ECE),
				output.Text(t.FittedKernel), optional(t.FittedC), output.Int(t.Features), output.Text(strconv.FormatInt(t.Bytes, 10)), number(t.Seconds),
				output.Text(converged), output.Text(d.Train.SHA256), output.Text(r.Version)}
			for _, m := range further {
				row = append(row, number(m.Of(t.Scores)))
			}
			table.Add(row...)
		}
		for _, t := range d.Trials {
			add("validation", t, strconv.FormatBool(t.Converged))
		}
		add("test", Trial{Candidate: d.Winner.Candidate, Seed: d.Winner.Seed, Share: 1, TrainDocuments: d.Train.Documents,
			HeldDocuments: d.Test.Documents, Scores: d.Winner.Scores, Fit: d.Winner.Fit}, "")
	}
	return table
}
