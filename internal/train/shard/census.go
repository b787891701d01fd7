package shard

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/problem"
	"github.com/doccls/doccls/ngram"
)

// A Census is what one reading of the documents tells.
type Census struct {
	Documents int
	// Bytes counts the text, FieldBytes the fields, and Components the entries
	// of numeric rows, whose greatest index is Coordinates.
	Bytes, FieldBytes, Components int64
	Coordinates                   int
	// Counts gives each label's documents.
	Counts map[string]int
	// Multi says that some document has several labels.
	Multi bool
	// Unlabelled and Blank name the first document with no label, and the first
	// with an empty one.
	Unlabelled, Blank string
	// Fields are the names of the first mostFields fields.
	Fields map[string]bool
	// Starts are the first bytes of documents at ever wider intervals.
	Starts []string
	// Skipped counts the rows that a cluster could not read, and Causes gives the first few.
	Skipped int
	Causes  []string
}

const (
	mostFields = 1 << 12
	mostCauses = 10
)

// Add counts a document.
func (c *Census) Add(doc *corpora.Document) {
	if c.Documents++; c.Counts == nil {
		c.Counts, c.Fields = map[string]int{}, map[string]bool{}
	}
	c.Bytes, c.Components = c.Bytes+int64(len(doc.Text)), c.Components+int64(len(doc.Vector))
	if n := len(doc.Vector); n > 0 {
		c.Coordinates = max(c.Coordinates, doc.Vector[n-1].Index)
	}
	for _, f := range doc.Fields {
		if c.FieldBytes += int64(len(f.Text)); len(c.Fields) < mostFields && !c.Fields[f.Name] {
			c.Fields[strings.Clone(f.Name)] = true
		}
	}
	if n := uint(c.Documents); bits.Len(n)-bits.TrailingZeros(n) <= 5 {
		c.Starts = append(c.Starts, strings.Clone(doc.Text[:min(len(doc.Text), 256)]))
	}
	name := func() string { return cmp.Or(doc.ID, fmt.Sprintf("document %d", c.Documents)) }
	if len(doc.Labels) == 0 && c.Unlabelled == "" {
		c.Unlabelled = name()
	}
	for i, label := range doc.Labels {
		if label == "" && c.Blank == "" {
			c.Blank = name()
		}
		if !slices.Contains(doc.Labels[:i], label) {
			c.Counts[label]++
			c.Multi = c.Multi || i > 0
		}
	}
}

func (c *Census) merge(o *Census) {
	if c.Counts == nil {
		c.Counts, c.Fields = map[string]int{}, map[string]bool{}
	}
	c.Documents, c.Skipped = c.Documents+o.Documents, c.Skipped+o.Skipped
	c.Bytes, c.FieldBytes, c.Components = c.Bytes+o.Bytes, c.FieldBytes+o.FieldBytes, c.Components+o.Components
	c.Coordinates, c.Multi = max(c.Coordinates, o.Coordinates), c.Multi || o.Multi
	c.Unlabelled, c.Blank = cmp.Or(c.Unlabelled, o.Unlabelled), cmp.Or(c.Blank, o.Blank)
	c.Causes = append(c.Causes, o.Causes[:min(len(o.Causes), mostCauses-len(c.Causes))]...)
	for label, n := range o.Counts {
		c.Counts[label] += n
	}
	maps.Copy(c.Fields, o.Fields)
	c.Starts = append(c.Starts, o.Starts[max(0, len(o.Starts)-64):]...)
}

// Labels returns the labels in byte order, or the error that train.NewDataset
// gives for such documents.
func (c *Census) Labels() ([]string, error) {
	labels := slices.Sorted(maps.Keys(c.Counts))
	var like []corpora.Document
	for i := range labels {
		like = append(like, corpora.Document{ID: c.Blank, Labels: labels[i : i+1]})
	}
	if c.Multi {
		like = append(like, corpora.Document{Labels: labels[:2]})
	}
	if c.Unlabelled != "" {
		like = append(like, corpora.Document{ID: c.Unlabelled})
	}
	_, err := train.NewDataset(like, 1)
	return labels, err
}

// Shape returns what the default kernel depends on.
func (c *Census) Shape() train.Shape {
	return train.Shape{
		Documents: c.Documents, Classes: len(c.Counts), Bytes: c.Bytes,
		Numeric: c.Components > 0 && c.Bytes == 0, Multi: c.Multi, Unspaced: train.Unspaced(c.Starts),
	}
}

func (c *Census) targets() problem.Targets {
	return problem.Targets{Classes: len(c.Counts), Multi: c.Multi}
}

func (c *Census) checkFields(kernel expr.Node) error {
	names := slices.Sorted(maps.Keys(c.Fields))
	for _, field := range expr.Fields(kernel) {
		if len(names) < mostFields && !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, field) }) {
			return fmt.Errorf("no document has the field %q; they have %q", field, names[:min(len(names), 12)])
		}
	}
	return nil
}

// entries estimates how many n-grams and coordinates the documents hold.
func (c *Census) entries(form *expr.Form) int64 {
	var n int64
	for _, leaf := range form.Leaves {
		symbols := c.Bytes
		if leaf.Field != "" {
			symbols = c.FieldBytes
		}
		if leaf.Numeric {
			symbols = c.Components
		} else if leaf.Spec.Unit == ngram.Words {
			symbols /= 5
		}
		least, most := weights.Orders(leaf)
		n += symbols * int64(most-least+1)
	}
	return n
}

// Held estimates the bytes that the documents themselves take in memory.
func (c *Census) Held() int64 {
	return c.Bytes + c.FieldBytes + 16*c.Components + 200*int64(c.Documents)
}

// Need estimates the most memory that training takes with the documents held in
// it. It errs high: an entry costs its place in the index and, for the one in
// ten or so that is a new feature, the weights of two fits.
func (c *Census) Need(job train.Job) int64 {
	machines := int64(c.targets().Machines())
	entry := 24 + min(machines, 64)
	if !job.Compression.Lossy {
		// An exact model also holds every n-gram that was seen once.
		entry += 40 + machines
	}
	return 2*c.Held() + entry*c.entries(job.Form) + 12*min(machines, 64)*int64(c.Documents)
}
