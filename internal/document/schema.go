package document

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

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
	// Group names a column or field whose value is shared by documents that belong
	// together, such as a thread. Training holds out whole groups. Time names one of
	// dates or numbers, by which training holds out the latest documents. A model
	// remembers neither.
	Group, Time string
	// Depth is how many levels of folders make a file's label, such as
	// "Finance/Tax" for 2, or [AllLevels]. Zero means 1. Above 1, a folder that is
	// named only by a year or a month is no level.
	Depth int
	// Names gives each file's own name as the field [NameField]. A file with
	// a corpora.NoTextError is then a document too. The field is empty for a
	// scanner's or a camera's stock name.
	Names bool
	// OCR is Tesseract's name for the language in which scans are read, such as
	// "deu+eng", or "" if they are not. A model's comes before a reader's own.
	OCR string
}

// AllLevels is the Depth at which a file's label is the whole path of its folder.
const AllLevels = math.MaxInt32

// NameField is the field that holds a file's name, where a [Schema] asks for Names.
const NameField = "filename"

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
		case IndexOfName(names[:i], name) >= 0:
			return setting.Errorf("the column %q is named twice; check %v", name, option)
		}
	}
	return nil
}

// SameName reports whether two names are one column's, whatever their case, the
// space around them and the way their accents are written.
func SameName(a, b string) bool {
	return strings.EqualFold(norm.NFC.String(strings.TrimSpace(a)), norm.NFC.String(strings.TrimSpace(b)))
}

// IndexOfName returns where a column is among names, or -1.
func IndexOfName(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return SameName(other, name) })
}
