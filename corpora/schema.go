package corpora

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/base/setting"
)

// A Schema says which parts of the data are a document's text and its labels.
// A model remembers the one that it was trained with. The zero Schema takes a
// table's column "text", and "label" or "labels".
//
// Names match in any case. A dotted name, such as "ticket.body", reaches into
// nested JSON and Parquet. In a table with no header, names are column numbers
// counted from 1.
type Schema struct {
	// Text names the columns of text. Each of several is a field of the
	// document, whose Text has them all, one under the other.
	Text []string
	// Labels names the column of labels. Each of several holds 0 or 1, and
	// its name is the label.
	Labels []string
	// LabelSeparator stands between the labels in one cell.
	LabelSeparator string
	// Target names a column of numbers, which take the place of labels: a model
	// that is trained with it is a regression.
	Target string
	// Vector names a column of lists of numbers, all of one length, for the kernel
	// "linear". A table then needs no text.
	Vector string
	// Depth is how many levels of folders make a file's label, such as
	// "Finance/Tax" for 2, or [AllLevels]. Zero means 1.
	Depth int
	// Names gives each file's own name as the field [NameField]. A file with
	// a [NoTextError] is then a document too.
	Names bool
}

// AllLevels is the Depth at which a file's label is the whole path of its folder.
const AllLevels = math.MaxInt32

// Expected is what a model expects of the documents that it is given.
type Expected struct {
	// Schema is that of its training data.
	Schema
	// Fields are those that its kernel reads.
	Fields []string
	// Classes are its labels, as it spells them.
	Classes []string
	// VectorLength is that of the lists in the column Vector, or 0 for any.
	VectorLength int
	// NoText says that its kernel reads vectors alone.
	NoText bool
}

// Fill returns d with a field for each of several text columns. Its Text stands
// in for those that it lacks, as a plain file lacks them all.
func (s Schema) Fill(d Document) Document {
	if len(s.Text) < 2 {
		return d
	}
	for _, name := range s.Text {
		if _, ok := d.Field(name); !ok {
			d.Fields = append(slices.Clip(d.Fields), Field{name, d.Text})
		}
	}
	return d
}

// Check reports a schema that no table could have.
func (s Schema) Check() error {
	if s.Depth < 0 {
		return fmt.Errorf("the depth of class folders is %d; it cannot be negative", s.Depth)
	}
	if s.Target != "" && (len(s.Labels) > 0 || s.LabelSeparator != "") {
		return setting.Errorf("a model learns either numbers or labels; with %v, leave out %v and %v",
			setting.TargetColumn, setting.LabelColumn, setting.LabelSeparator)
	}
	var names []string
	var options []setting.Setting
	add := func(option setting.Setting, columns ...string) {
		names, options = append(names, columns...), append(options, slices.Repeat([]setting.Setting{option}, len(columns))...)
	}
	add(setting.TextColumn, s.Text...)
	add(setting.LabelColumn, s.Labels...)
	if s.Target != "" {
		add(setting.TargetColumn, s.Target)
	}
	if s.Vector != "" {
		add(setting.VectorColumn, s.Vector)
	}
	for i, name := range names {
		switch option := options[i]; {
		case strings.TrimSpace(name) == "":
			return setting.Errorf("a column's name is empty; check %v", option)
		case indexOfName(names[:i], name) >= 0:
			return setting.Errorf("the column %q is named twice; check %v", name, option)
		}
	}
	return nil
}

// given returns the schema that the caller has stated.
func (r Reader) given() Schema {
	var s Schema
	if r.Schema != nil {
		s = *r.Schema
	}
	if len(s.Text) == 0 && r.TextColumn != "" {
		s.Text = []string{r.TextColumn}
	}
	if len(s.Labels) == 0 && r.LabelColumn != "" {
		s.Labels = []string{r.LabelColumn}
	}
	return s
}

// setSchema settles what the caller has stated with what a model expects.
// Columns are settled table by table, among the choices.
func (s *scan) setSchema() {
	s.schema = s.given()
	if s.Expected != nil {
		s.expected = *s.Expected
	}
	s.schema.LabelSeparator = cmp.Or(s.schema.LabelSeparator, s.expected.LabelSeparator)
	s.schema.Depth = cmp.Or(s.schema.Depth, s.expected.Depth, 1)
	s.schema.Names = s.schema.Names || s.expected.Names

	s.textChoices = choicesOf(s.schema.Text, s.expected.Text, "text")
	s.labelChoices = choicesOf(s.schema.Labels, s.expected.Labels, "label", "labels")
	s.spellings = spellingsOf(s.expected.Classes)

	s.schema.Vector, s.vectorLength = cmp.Or(s.schema.Vector, s.expected.Vector), s.expected.VectorLength
	s.regression = s.schema.Target != "" || s.expected.Target != ""
	if s.regression {
		s.setTarget()
	}
}

// setTarget makes the target's column that of the labels, so that it is found as theirs is.
func (s *scan) setTarget() {
	if s.schema.Target != "" {
		s.schema.Labels = []string{s.schema.Target}
	}
	s.expected.Labels = []string{s.expected.Target}
	s.labelChoices = choicesOf(s.schema.Labels, s.expected.Labels, "target")
}

// conform makes a document that has been read into what the schema and the
// model call for.
func (s *scan) conform(d Document) Document {
	d.Labels = s.spellings.apply(d.Labels)
	return s.expected.Fill(s.schema.Fill(d))
}
