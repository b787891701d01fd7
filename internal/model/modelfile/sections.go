package modelfile

import (
	"fmt"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/support"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/tokenize"
)

// The sections that describe a model, in the order in which they are read. One
// of tagWeights and tagSupport follows them.
var descriptions = []struct {
	tag   string
	flags uint32
	write func(*wire.Writer, *model.Model)
	read  func(*wire.Reader, *model.Model) error
	// needed, if not nil, says which models have the section.
	needed func(*model.Model) bool
}{
	{"OPTS", required, writeOptions, readOptions, nil},
	{"REGR", required, writeRegression, readRegression, isRegression},
	{"DATA", required, writeData, readData, nil},
	{"MACH", required, writeOutcomes, readOutcomes, nil},
	{"CALI", required, writeCalibration, readCalibration, nil},
	{"HELD", required, writeHeldOut, readHeldOut, nil},
	{"BALA", required, writeBalance, readBalance, isBalanced},
	{"ENCO", required, writeEncoders, readEncoders, hasEncoders},
	{"FAMI", 0, writeFamiliarity, readFamiliarity, hasFamiliarity},
	{"SEEN", 0, writeSketch, readSketch, hasSketch},
}

const (
	tagWeights = "WGHT"
	tagSupport = "SVC2"
	// tagArrays is read and not written: it is support vectors with nothing packed.
	tagArrays = "SVEC"
)

// Encode returns the file for a result. With no scorer, that is all of the file
// but the scorer's own bytes.
func Encode(r *model.Model) []byte {
	var sections []section
	for _, d := range descriptions {
		if d.needed != nil && !d.needed(r) {
			continue
		}
		var w wire.Writer
		d.write(&w, r)
		sections = append(sections, section{d.tag, d.flags, w.Bytes})
	}
	sections = append(sections, schemaSections(r.Schema)...)
	scorer := section{tagWeights, required, nil}
	if r.Scorer != nil {
		scorer.contents = r.Scorer.Bytes()
	}
	if _, ok := r.Scorer.(*support.Model); ok {
		scorer.tag = tagSupport
	}
	return join(append(sections, scorer))
}

// Decode reads a model. The result shares b, which must not change.
func Decode(b []byte) (*model.Model, error) {
	sections, err := split(b)
	if err != nil {
		return nil, err
	}
	take := func(tag string) ([]byte, bool) {
		i := slices.IndexFunc(sections, func(s section) bool { return s.tag == tag })
		if i < 0 {
			return nil, false
		}
		contents := sections[i].contents
		sections = slices.Delete(sections, i, i+1)
		return contents, true
	}
	contents := make([][]byte, len(descriptions))
	for i, d := range descriptions {
		contents[i], _ = take(d.tag)
	}
	schema, _ := take(tagSchema)
	scorer, explicit := take(tagWeights)
	decodeSupport := support.Decode
	if arrays, ok := take(tagArrays); ok && !explicit {
		scorer, decodeSupport = arrays, support.DecodeArrays
	} else if !explicit {
		scorer, _ = take(tagSupport)
	}
	for _, s := range sections {
		if s.flags&required != 0 {
			return nil, fmt.Errorf("the model needs its section %q, which this release cannot read: %w", s.tag, ErrNewer)
		}
	}

	r := &model.Model{Head: new(model.Classes)}
	r.Schema, err = readSchema(schema)
	if err != nil {
		return nil, err
	}
	for i, d := range descriptions {
		if d.needed != nil && contents[i] == nil {
			continue
		}
		in := wire.NewReader(contents[i])
		err := d.read(in, r)
		if in.Err() != nil {
			return nil, fmt.Errorf("%w: section %s: %w", ErrDamaged, d.tag, in.Err())
		} else if err != nil {
			return nil, err
		}
	}
	if !explicit {
		r.Scorer, err = decodeSupport(scorer, r.Kernel, len(r.Outcomes))
	} else if form, ok := expr.Explicit(r.Kernel); ok {
		r.Scorer, err = weights.Decode(scorer, form, len(r.Outcomes))
	} else {
		err = wire.ErrCorrupt
	}
	if err != nil {
		return nil, fmt.Errorf("%w: its weights or support vectors: %w", ErrDamaged, err)
	}
	return r, checkEncoders(r)
}

func writeOptions(w *wire.Writer, r *model.Model) {
	s := r.Options
	w.Int(int(expr.TextRulesOf(r.Kernel)) + 1)
	w.Text(r.Kernel.String())
	w.Int(int(s.Learner))
	w.Float(s.C)
	w.Float(s.Tolerance)
	w.Uint(s.Seed)
	w.Int(s.Epochs)
	w.Int(s.Budget)
	w.Bool(r.Lossy)
}

func readOptions(in *wire.Reader, r *model.Model) (err error) {
	version := in.Uint()
	if version < 1 || version > uint64(expr.TextRules)+1 {
		return fmt.Errorf("the model normalises text by version %d of the rules, which this release does not have: %w", version, ErrNewer)
	}
	kernel := in.Text()
	r.Options = model.Options{
		Learner: model.Learner(in.Int(model.Learners - 1)), C: in.Float(), Tolerance: in.Float(),
		Seed: in.Uint(), Epochs: in.Int(math.MaxInt), Budget: in.Int(math.MaxInt),
	}
	r.Lossy = in.Bool()
	if r.Kernel, err = expr.ParseDepth(kernel, expr.MostDepth); err != nil {
		return fmt.Errorf("this release cannot read the model's kernel, so %w: %w", ErrNewer, err)
	}
	r.Kernel = expr.Under(tokenize.Rules(version-1), r.Kernel)
	return nil
}

// classesOf returns a model's classes. A regression has their sections too, with nothing in them.
func classesOf(r *model.Model) *model.Classes {
	if classes, ok := r.Head.(*model.Classes); ok {
		return classes
	}
	return new(model.Classes)
}

func writeData(w *wire.Writer, r *model.Model) {
	classes := classesOf(r)
	w.Int(r.Documents)
	w.Int(r.Sizes.Words)
	w.Int(r.Sizes.Chars)
	w.Int(r.Sizes.Coordinates)
	w.Bool(classes.Multi)
	w.Int(len(classes.Labels))
	for c, label := range classes.Labels {
		w.Text(label)
		w.Int(classes.Counts[c])
	}
}

func readData(in *wire.Reader, r *model.Model) error {
	classes := classesOf(r)
	r.Documents = in.Int(math.MaxInt)
	r.Sizes = expr.Sizes{Words: in.Int(math.MaxInt), Chars: in.Int(math.MaxInt), Coordinates: in.Int(math.MaxInt)}
	classes.Multi = in.Bool()
	for c := range in.Count() {
		classes.Labels, classes.Counts = append(classes.Labels, in.Text()), append(classes.Counts, in.Int(r.Documents))
		if in.Check(classes.Labels[c] != "" && (c == 0 || classes.Labels[c-1] < classes.Labels[c])); in.Err() != nil {
			break
		}
	}
	in.Check(isRegression(r) == (r.Options.Learner == model.Ridge))
	if isRegression(r) {
		in.Check(len(classes.Labels) == 0 && !classes.Multi)
	} else {
		in.Check(len(classes.Labels) >= 2)
	}
	return nil
}

func writeOutcomes(w *wire.Writer, r *model.Model) {
	for _, o := range r.Outcomes {
		w.Float(o.Objective)
		w.Float(o.Margin)
		w.Int(o.SupportVectors)
		w.Int(o.Mistakes)
		w.Bool(o.Converged)
	}
}

func readOutcomes(in *wire.Reader, r *model.Model) error {
	r.Outcomes = make([]model.Outcome, len(r.Head.Machines()))
	for i := range r.Outcomes {
		r.Outcomes[i] = model.Outcome{
			Objective: in.Float(), Margin: in.Float(), SupportVectors: in.Int(r.Documents), Mistakes: in.Int(math.MaxInt), Converged: in.Bool(),
		}
	}
	return nil
}

func writeCalibration(w *wire.Writer, r *model.Model) {
	classes := classesOf(r)
	w.Float(classes.Calibration.Sharpness)
	w.Float(classes.Calibration.Slope)
	w.Bool(classes.Calibration.Optional)
	for _, c := range classes.Calibration.Curves {
		w.Float(c.A)
		w.Float(c.B)
		w.Float(c.Threshold)
	}
}

func readCalibration(in *wire.Reader, r *model.Model) error {
	classes := classesOf(r)
	c := model.Calibration{Sharpness: in.Float(), Slope: in.Float(), Optional: in.Bool()}
	in.Check(math.Abs(c.Sharpness)+math.Abs(c.Slope) < 500) // so that β is finite
	if classes.Multi {
		c.Curves = make([]model.Curve, len(classes.Labels))
	}
	for i := range c.Curves {
		c.Curves[i] = model.Curve{A: in.Float(), B: in.Float(), Threshold: in.Float()}
	}
	classes.Calibration = c
	return nil
}

func writeHeldOut(w *wire.Writer, r *model.Model) {
	classes := classesOf(r)
	w.Int(classes.HeldOut.Documents)
	w.Int(classes.HeldOut.Right)
	wire.Put(w, classes.HeldOut.Answers)
}

func readHeldOut(in *wire.Reader, r *model.Model) error {
	classes := classesOf(r)
	classes.HeldOut.Documents = in.Int(math.MaxInt)
	classes.HeldOut.Right, classes.HeldOut.Answers = in.Int(classes.HeldOut.Documents), wire.Get[float32](in)
	return nil
}
