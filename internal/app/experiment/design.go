package experiment

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/bytesize"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/plan"
)

// A design is an experiment file with its defaults written out, and without the
// settings that only say which means to use.
type design struct {
	config.File
	threads int
	memory  bytesize.Size
	// schema is that of the data set at hand.
	schema corpora.Schema
}

func newDesign(f *config.File, opts Options) (design, error) {
	if err := checkFile(f); err != nil {
		return design{}, err
	}
	p := design{File: *f, threads: parallel.Threads(cmp.Or(opts.Threads, f.Threads))}
	if f.Memory != "" {
		size, err := bytesize.Parse(f.Memory)
		if err != nil {
			return design{}, f.Errorf("memory", "%w", err)
		}
		p.memory = size
	}
	p.Schema, p.Threads, p.Memory = "", 0, ""
	p.Title = cmp.Or(p.Title, "Experiment")
	p.Kernel = orDefault(p.Kernel, plan.DefaultKernel)
	p.Loss = orDefault(p.Loss, learner.Default().Loss)
	p.Seed = orDefault(p.Seed, 0)
	if splitsAny(f) {
		p.Validation = cmp.Or(p.Validation, config.Validation{Folds: 5})
	}
	p.C = slices.Sorted(slices.Values(p.C)) // Each fit starts from that of the C before.
	p.LearningCurve = slices.Sorted(slices.Values(p.LearningCurve))
	p.Data = slices.Clone(p.Data)
	for i := range p.Data {
		d, r := &p.Data[i], opts.Reader
		d.GroupColumn = cmp.Or(d.GroupColumn, f.GroupColumn)
		schema := schemaOf(*d, r)
		d.TextColumn, d.TextColumns = oneOrSeveral(schema.Text)
		d.LabelColumn, d.LabelColumns = oneOrSeveral(schema.Labels)
		d.TargetColumn, d.VectorColumn = schema.Target, schema.Vector
		d.Encoding, d.SkipBadRows = cmp.Or(r.Encoding, d.Encoding), r.SkipBadRows || d.SkipBadRows
		if !d.Demo && len(d.Test) == 0 {
			d.TestShare = cmp.Or(d.TestShare, 0.2)
		}
	}
	for i, c := range f.C {
		if err := (classifier.Options{C: c}).Check(); err != nil {
			return design{}, f.Errorf(fmt.Sprintf("c[%d]", i), "%w", err)
		}
	}
	err := p.settleKind(f)
	return p, err
}

// schemaOf returns how a data set is read. What the reader states holds for all of them.
func schemaOf(d config.Data, r corpora.Reader) (schema corpora.Schema) {
	if r.Schema != nil {
		schema = *r.Schema
	}
	first := func(choices ...[]string) []string {
		for _, names := range choices {
			if len(names) > 0 && names[0] != "" {
				return names
			}
		}
		return nil
	}
	schema.Text = first(schema.Text, d.TextColumns, []string{d.TextColumn})
	schema.Labels = first(schema.Labels, d.LabelColumns, []string{d.LabelColumn})
	schema.Target, schema.Vector = cmp.Or(schema.Target, d.TargetColumn), cmp.Or(schema.Vector, d.VectorColumn)
	schema.Group = d.GroupColumn
	return schema
}

func oneOrSeveral(names []string) (one string, several []string) {
	if len(names) == 1 {
		return names[0], nil
	}
	return "", names
}

// checkFile refuses at once what would otherwise be ignored, or fail only after
// the trials.
func checkFile(f *config.File) error {
	const trainOnly = "only doccls train takes this key; remove it to run an experiment"
	switch {
	case len(f.Data) == 0:
		return f.Errorf("", `there is no "data"; doccls experiment --init prints an example`)
	case f.Auto:
		return f.Errorf("auto", trainOnly)
	case f.MaxSize != "":
		return f.Errorf("max_size", trainOnly)
	case f.Unlabelled != nil:
		return f.Errorf("unlabelled", trainOnly)
	case f.Teacher != "":
		return f.Errorf("teacher", trainOnly)
	case f.Classes != "":
		return f.Errorf("classes", trainOnly)
	case f.Embed != "":
		return f.Errorf("embed", "only doccls train takes this key; to compare an encoder, write embed(%q) in a kernel", f.Embed)
	case f.TimeColumn != "":
		return f.Errorf("time_column", trainOnly)
	case f.Validate != nil:
		return f.Errorf("validate", trainOnly+`, or give a data set its own "validation"`)
	case !splitsAny(f) && f.Validation != config.Validation{}:
		return f.Errorf("validation", "every data set has its own validation split, so nothing is left to split; remove either")
	}
	for i, d := range f.Data {
		err := cmp.Or(checkPaths(f, i, "train", d.Train), checkPaths(f, i, "validation", d.Validation), checkPaths(f, i, "test", d.Test))
		if err != nil {
			return err
		}
	}
	return nil
}

func checkPaths(f *config.File, data int, split string, paths []string) error {
	for k, path := range paths {
		key := fmt.Sprintf("data[%d].%s[%d]", data, split, k)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return f.Errorf(key, "%s does not exist; paths are relative to the experiment file", path)
		} else if err != nil {
			return f.Errorf(key, "%w", err)
		}
	}
	return nil
}

// splitsAny reports whether a data set comes without a validation split.
func splitsAny(f *config.File) bool {
	return slices.ContainsFunc(f.Data, func(d config.Data) bool { return len(d.Validation) == 0 })
}

func orDefault[T any](values []T, fallback T) []T {
	if len(values) == 0 {
		return []T{fallback}
	}
	return values
}

// fingerprint identifies all that decides the results but the documents, so an
// experiment may be moved, retitled or given other cores, and still resume.
func (p design) fingerprint(version string) string {
	p.Title, p.Data = version, slices.Clone(p.Data)
	for i := range p.Data {
		p.Data[i].Train, p.Data[i].Test = nil, nil
		if len(p.Data[i].Validation) > 0 {
			p.Data[i].Validation = []string{"given"}
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(indented(p.File))))
}

// families lists the candidates without their C. One family's values of C are
// fitted together.
func (p design) families() []Candidate {
	var families []Candidate
	for _, kernel := range p.Kernel {
		for _, name := range p.Learner {
			losses := p.Loss
			if learner.Named(name, "").Loss == "" {
				losses = []string{""}
			}
			for _, loss := range losses {
				families = append(families, Candidate{Kernel: kernel, Learner: name, Loss: loss})
			}
		}
	}
	return families
}

// path returns the values of C to try in a family; nil is the default.
func (p design) path(family Candidate) []float64 {
	if !family.method().TakesC {
		return nil
	}
	return p.C
}

// options returns the settings with which to train a candidate.
func (p design) options(c Candidate) classifier.Options {
	opts := classifier.Options{Learner: classifier.Learner(c.Learner), Seed: p.Seed[0], Balanced: p.Balanced, Threads: p.threads, Memory: int64(p.memory)}
	opts.Schema, opts.Kernel = p.schema, plan.KernelNamed(c.Kernel)
	method := c.method()
	opts.Loss = classifier.Loss(c.Loss)
	if method.TakesC {
		opts.C, opts.Tolerance = c.C, p.Tolerance
	}
	if method.TakesEpochs {
		opts.Epochs = p.Epochs
	}
	if method.TakesBudget {
		opts.Budget = p.Budget
	}
	return opts
}

// recipe returns the same settings for a task's trials.
func (p design) recipe(t task, threads int) plan.Recipe {
	opts := p.options(t.family)
	return plan.Recipe{
		Kernel: opts.Kernel, Schema: opts.Schema, Learner: t.family.method().Number(), Cs: t.cs, Tolerance: opts.Tolerance,
		Epochs: opts.Epochs, Budget: opts.Budget, Seed: t.seed, Balanced: opts.Balanced, Threads: threads, Memory: opts.Memory,
	}
}

// fileName names a file of which each data set has its own.
func (p design) fileName(stem string, d config.Data, extension string) string {
	if len(p.Data) == 1 {
		return stem + extension
	}
	return stem + "-" + d.Name + extension
}
