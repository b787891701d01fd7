// Package experiment runs the comparison that an experiment file describes.
//
// For each data set, every candidate is tried on splits of the training
// documents. The best is then trained on all of them, and only after that is
// the test split read. Finished trials go to a journal, from which an
// interrupted run resumes with the same results.
package experiment

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/app/input"
	"github.com/doccls/doccls/internal/app/outfile"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/base/output"
)

// Options are what an experiment needs beside its file. None changes a result.
type Options struct {
	// Dir is the folder for the results. It must be new, empty, or this same
	// experiment's.
	Dir string
	// Version is that of doccls. A run does not resume under another.
	Version string
	// Reader reads the data. A data set's own settings fill its empty fields.
	Reader corpora.Reader
	// ReaderFlags are the words that give "doccls train" those settings of Reader that no data set has.
	ReaderFlags []string
	// Threads, if not 0, overrules the file.
	Threads int

	// Progress is told how much of a stage is done; total is 0 if unknown.
	Progress func(stage string, done, total int)
	// Note gets a line for the user, and Skip each input that cannot be read.
	Note func(string)
	Skip func(error)
}

// A run is one execution of an experiment.
type run struct {
	Options
	design  design
	journal *journal
}

// Run carries out an experiment and writes its folder. It calls the functions
// in opts, none of which may be nil, from one goroutine at a time.
func Run(ctx context.Context, file *config.File, opts Options) (*Results, error) {
	p, err := newDesign(file, opts)
	if err != nil {
		return nil, err
	}
	version := opts.Version
	for _, family := range p.families() { // Trials with other weights are not resumed.
		encoders, err := p.recipe(task{family: family}, 0).Encoders().Identities(ctx)
		if err != nil {
			return nil, err
		}
		for _, e := range encoders {
			version += " " + e.Checksum
		}
	}
	j, err := openJournal(opts.Dir, p.fingerprint(version))
	if err != nil {
		return nil, err
	}
	defer j.close()
	r := run{Options: opts, design: p, journal: j}

	results := &Results{FormatVersion: formatVersion, Version: opts.Version, Config: p.File}
	page := report.Page{Title: p.Title, Version: opts.Version, Settings: indented(p.File)}
	for _, data := range p.Data {
		result, tested, err := r.dataSet(ctx, data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", data.Name, err)
		}
		results.DataSets = append(results.DataSets, result)
		page.Sections = append(page.Sections, p.section(data, result, tested))
	}
	for _, out := range []struct {
		name  string
		kind  outfile.Kind
		write func(io.Writer) error
	}{{"report.html", outfile.Page, page.Write}, {"results.csv", outfile.Text, results.writeCSV}, {"results.json", outfile.JSON, results.writeJSON}} {
		if err := r.file(out.name, out.kind, p.Data...).Write(out.write); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// file is an output that is made from these data sets. The journal shows that its
// folder, and so its name, is this experiment's.
func (r run) file(name string, kind outfile.Kind, from ...config.Data) outfile.File {
	f := outfile.File{Path: filepath.Join(r.Dir, name), Kinds: []outfile.Kind{kind}}
	for _, d := range from {
		f.From = slices.Concat(f.From, d.Train, d.Validation, d.Test)
	}
	return f
}

func (r run) dataSet(ctx context.Context, data config.Data) (DataSet, report.Section, error) {
	result := DataSet{Name: data.Name}
	r.design.schema = schemaOf(data, r.Reader)
	hasFolders := func(path string) bool { return input.MayHoldFolders(r.Reader, path) }
	if r.design.schema.Depth > 1 && !slices.ContainsFunc(data.Train, hasFolders) {
		r.design.schema.Depth = 0 // As in train, a table's labels are no paths.
	}
	parts, err := r.load(ctx, data)
	if err != nil {
		return result, report.Section{}, err
	}
	train := parts.train
	if err := r.compare(ctx, data, parts, &result); err != nil {
		return result, report.Section{}, err
	}

	began := time.Now()
	model, err := r.train(ctx, data.Name, result.Ranking[0].Candidate, train)
	if err != nil {
		return result, report.Section{}, err
	}
	info := model.Info()
	result.Labels = info.Labels
	result.Winner = Winner{
		Candidate: result.Ranking[0].Candidate, Seed: r.design.Seed[0],
		Model: r.design.fileName("best", data, ".model"), Answers: r.design.fileName("answers", data, ".csv"),
		Fit: Fit{FittedKernel: info.Kernel, FittedC: info.C, Features: info.Features, Bytes: info.Size, Seconds: time.Since(began).Seconds()},
	}
	result.Winner.Command = r.command(data, result.Winner)
	if !result.Winner.method().TakesC {
		result.Winner.FittedC = 0
	}

	test, err := parts.readTest()
	if err != nil {
		return result, report.Section{}, err
	}
	result.Test, result.TestInTrain = describe(test), repeated(train, test)
	if err := r.journal.pin(data.Name, "test", result.Test.SHA256); err != nil {
		return result, report.Section{}, err
	}
	r.Progress(data.Name+": testing the winner", 0, 0)
	testWinner := r.testClasses
	if info.Regression != nil {
		testWinner = r.testValues
	}
	tested, answers, err := testWinner(ctx, model, test, &result)
	if err == nil {
		err = r.file(result.Winner.Answers, outfile.Text, data).Write(answers)
	}
	if err != nil {
		return result, report.Section{}, err
	}
	return result, tested, r.file(result.Winner.Model, outfile.Model, data).Copy(model)
}

// testClasses gives result the winner's scores on the test split. It returns the
// report's part about them, and the function that writes the single answers.
func (r run) testClasses(ctx context.Context, model *classifier.Model, test []corpora.Document, result *DataSet) (report.Section, func(io.Writer) error, error) {
	study, err := report.NewStudy(ctx, model, test, classifier.EvaluateOptions{Threads: r.design.threads})
	if err != nil {
		return report.Section{}, nil, err
	}
	result.Winner.Scores, result.Winner.Interval, result.Winner.notes = scoresOf(study.Metrics), study.Interval, study.Notes
	result.Baseline.Test = always(result.Baseline.Label, test)
	return report.Section{Study: study}, func(w io.Writer) error { return writeAnswers(w, test, study.Answers) }, nil
}

// compare fills in all of result that comes before the winner is trained.
func (r run) compare(ctx context.Context, d config.Data, parts parts, result *DataSet) error {
	result.Train = describe(parts.train)
	if err := r.journal.pin(d.Name, "train", result.Train.SHA256); err != nil {
		return err
	}
	if parts.validation != nil {
		result.Validation, result.ValidationInTrain = describe(parts.validation), repeated(parts.train, parts.validation)
		if err := r.journal.pin(d.Name, "validation", result.Validation.SHA256); err != nil {
			return err
		}
	}
	docs := slices.Concat(parts.train, parts.validation)
	data, splits, err := r.design.splits(d, docs, len(parts.train))
	if err != nil {
		return err
	}
	if data.Targets.Values != nil {
		result.Baseline = meanBaseline(parts.train, heldOut(docs, splits))
	} else {
		largest := largestClass(parts.train)
		result.Baseline = Baseline{Label: largest, Validation: always(largest, heldOut(docs, splits))}
	}
	result.Trials, result.Ranking, err = r.validate(ctx, d.Name, data, splits, len(parts.train))
	copy(parts.train, docs) // They have their embeddings now.
	return err
}

// train fits a candidate as "doccls train" would.
func (r run) train(ctx context.Context, name string, c Candidate, docs []corpora.Document) (*classifier.Model, error) {
	opts := r.design.options(c)
	opts.Progress = func(p classifier.Progress) { r.Progress(name+": the winner, "+p.Stage, p.Done, p.Total) }
	model, err := classifier.Train(ctx, corpora.Slice(docs), opts)
	if err != nil {
		return nil, fmt.Errorf("training the winner on %s: %w", output.Count(len(docs), "document"), err)
	}
	for _, warning := range model.Warnings() {
		r.Note(fmt.Sprintf("warning: %s: %s", name, flags.Message(warning)))
	}
	return model, nil
}
