package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/copies"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
)

// A Census is what one reading of the documents tells. The zero Census is that
// of no documents.
type Census struct {
	Documents int
	// Bytes counts the text, FieldBytes the fields, and Components the entries
	// of numeric rows, whose greatest index is Coordinates.
	Bytes, FieldBytes, Components int64
	Coordinates                   int
	// Embedded counts the numbers in their embeddings.
	Embedded int64
	// Squares is the sum of the numeric rows' squared lengths.
	Squares float64
	// Targets are those of a regression.
	Targets Moments
	// Counts gives each label's documents.
	Counts map[string]int
	// Multi says that some document has several labels.
	Multi bool
	// Unlabelled and Blank name the first document with no label, and the first
	// with an empty one.
	Unlabelled, Blank string
	// Fields are the names of the first mostFields fields.
	Fields map[string]bool
	// Unspaced is how far Chinese and Japanese characters outweigh other letters
	// at the starts of the documents.
	Unspaced int64
	Residues Residues
	// Sketch is left to the caller of Add, since it reads all of the text.
	Sketch copies.Sketch
}

const mostFields = 1 << 12

// ErrNoDocuments reports data with nothing in it.
var ErrNoDocuments = errors.New("no documents to learn from")

// ErrOneClass reports documents that all have the same label.
var ErrOneClass = errors.New("only one class")

// ErrNoFeatures reports a kernel that is 0 on all the documents.
var ErrNoFeatures = errors.New("the kernel finds nothing to learn from: the documents hold none of its n-grams, or too few for min_df")

// Add counts a document.
func (c *Census) Add(doc *document.Document) {
	c.open()
	c.Documents++
	c.Bytes += int64(len(doc.Text))
	c.Unspaced += unspaced(doc.Text)
	c.Residues.add(doc.Text)
	c.Components += int64(len(doc.Vector))
	if n := len(doc.Vector); n > 0 {
		c.Coordinates = max(c.Coordinates, doc.Vector[n-1].Index)
	}
	for _, x := range doc.Vector {
		c.Squares += float64(x.Value * x.Value)
	}
	for _, e := range document.Embeddings(doc) {
		c.Embedded += int64(len(e.Vector))
	}
	if doc.Target != nil {
		c.Targets.add(*doc.Target)
	}
	for _, f := range doc.Fields {
		c.FieldBytes += int64(len(f.Text))
		if len(c.Fields) < mostFields && !c.Fields[f.Name] {
			c.Fields[strings.Clone(f.Name)] = true
		}
	}
	if len(doc.Labels) == 0 && c.Unlabelled == "" {
		c.Unlabelled = Name(doc, c.Documents-1)
	}
	for i, label := range doc.Labels {
		if label == "" && c.Blank == "" {
			c.Blank = Name(doc, c.Documents-1)
		}
		if !slices.Contains(doc.Labels[:i], label) {
			c.Counts[label]++
			c.Multi = c.Multi || i > 0
		}
	}
}

func (c *Census) open() {
	if c.Counts == nil {
		c.Counts, c.Fields = map[string]int{}, map[string]bool{}
	}
}

// Name returns what an error calls the document at a position.
func Name(doc *document.Document, position int) string {
	return cmp.Or(doc.ID, fmt.Sprintf("document %d", position+1))
}

var unspacedScripts = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana}

func unspaced(text string) (balance int64) {
	for _, r := range text[:min(len(text), 128)] {
		if r > unicode.MaxLatin1 && unicode.In(r, unspacedScripts...) {
			balance += 2 // one of these says as much as two letters
		} else if unicode.IsLetter(r) {
			balance--
		}
	}
	return balance
}

// Merge adds the census of later documents, which have no targets.
func (c *Census) Merge(o *Census) {
	c.open()
	c.Documents += o.Documents
	c.Bytes += o.Bytes
	c.FieldBytes += o.FieldBytes
	c.Components += o.Components
	c.Squares += o.Squares
	c.Embedded += o.Embedded
	c.Unspaced += o.Unspaced
	c.Residues.merge(o.Residues)
	c.Sketch.Merge(o.Sketch)
	c.Coordinates, c.Multi = max(c.Coordinates, o.Coordinates), c.Multi || o.Multi
	c.Unlabelled, c.Blank = cmp.Or(c.Unlabelled, o.Unlabelled), cmp.Or(c.Blank, o.Blank)
	for label, n := range o.Counts {
		c.Counts[label] += n
	}
	maps.Copy(c.Fields, o.Fields)
}

// Labels returns the labels in byte order, which numbers the classes.
func (c *Census) Labels() []string { return slices.Sorted(maps.Keys(c.Counts)) }

// Machines returns the number of machines that a model of the documents has.
func (c *Census) Machines() int { return model.Machines(c.classes(), c.Multi) }

// Head returns that of a model of the documents, before it is calibrated.
func (c *Census) Head(target string) model.Head {
	if c.regression() {
		return &model.Regression{Target: target, Units: c.Targets.Units()}
	}
	classes := &model.Classes{Labels: c.Labels(), Multi: c.Multi}
	for _, label := range classes.Labels {
		classes.Counts = append(classes.Counts, c.Counts[label])
	}
	return classes
}

// regression reports whether the documents have targets, and not labels.
func (c *Census) regression() bool { return c.Targets.Count > 0 }

// classes counts a regression's documents as two: those above the mean, and the others.
func (c *Census) classes() int {
	if c.regression() {
		return 2
	}
	return len(c.Counts)
}

// Check returns an error if nothing can be learned from the documents.
func (c *Census) Check() error {
	switch {
	case c.Documents == 0:
		return ErrNoDocuments
	case c.regression():
		return c.checkTargets()
	case c.Blank != "":
		return fmt.Errorf("%s: a label is empty", c.Blank)
	case c.Unlabelled != "" && !c.Multi:
		return fmt.Errorf("%s has no label; that is allowed only where other documents have several", c.Unlabelled)
	case len(c.Counts) == 1 && c.Shape().Polymer != NoPolymer:
		return setting.Errorf("only one class, %q: give a FASTA file for each class or, if the headers are the labels, %v",
			c.Labels()[0], setting.LabelColumn.To("header"))
	case len(c.Counts) == 1:
		return fmt.Errorf("%w, %q: training needs at least two, such as two subfolders or two values in the label column", ErrOneClass, c.Labels()[0])
	}
	return nil
}

// checkFields returns an error if the kernel reads a field that no document has.
func (c *Census) checkFields(kernel expr.Node) error {
	names := slices.Sorted(maps.Keys(c.Fields))
	for _, field := range expr.Fields(kernel) {
		if len(names) < mostFields && !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, field) }) {
			if field == document.NameField {
				return setting.Errorf("no document has a file's name, as rows and sequences do not; leave out %v, or add a column %q", setting.Names, field)
			}
			return fmt.Errorf("no document has the field %q; they have %q", field, names[:min(len(names), 12)])
		}
	}
	return nil
}

// Shape returns what the default kernel depends on.
func (c *Census) Shape() Shape {
	largest := 0
	for _, n := range c.Counts {
		largest = max(largest, n)
	}
	return Shape{
		Documents: c.Documents, Classes: c.classes(), Bytes: c.Bytes, Lopsided: !c.Multi && 10*largest >= 9*c.Documents,
		Numeric: c.Components > 0 && c.Bytes == 0, Multi: c.Multi, Unspaced: c.Unspaced > 0,
		Polymer: c.Residues.polymer(c.Documents), Regression: c.regression(), MeanSquare: c.Squares / float64(max(1, c.Documents)),
	}
}

// Held estimates the bytes that the documents themselves take in memory.
func (c *Census) Held() int64 {
	return c.Bytes + c.FieldBytes + 16*c.Components + 4*c.Embedded + 200*int64(c.Documents)
}
