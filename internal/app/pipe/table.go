package pipe

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/doccls/doccls/corpora"
)

// A table describes the arrays that hold some documents: a list of strings for each
// of its Columns, and then their labels or targets, if they have any.
type table struct {
	// Role is the Python argument that the documents came in.
	Role    string
	Columns []string
	// Texts is how many of the first columns make up the text. A column with a name is a field too.
	Texts int
	// Labels, unless nil, names the classes, and a list of their positions (int64) follows for each row.
	Labels []string
	// Targets says that a number (float64) follows for each row.
	Targets bool
	// Outcome is the name of the labels' or the targets' column, or "".
	Outcome string
}

// The columns that hold fit's groups and times.
const groupColumn, timeColumn = "(groups)", "(times)"

type number interface{ int32 | int64 | float64 }

func bytesOf[T number](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}

func numbersOf[T number](b []byte) []T {
	values := make([]T, len(b)/int(unsafe.Sizeof(T(0))))
	copy(bytesOf(values), b)
	return values
}

// next takes the request's next array.
func (r *request) next() (array []byte) {
	if len(r.arrays) > 0 {
		array, r.arrays = r.arrays[0], r.arrays[1:]
	}
	return array
}

// cut returns the rows into which offsets divide items.
func cut[T any](offsets []byte, items []T) ([][]T, error) {
	at := numbersOf[int64](offsets)
	if len(at) == 0 || at[0] != 0 || at[len(at)-1] != int64(len(items)) || !slices.IsSorted(at) {
		return nil, errProtocol
	}
	rows := make([][]T, len(at)-1)
	for i := range rows {
		rows[i] = items[at[i]:at[i+1]:at[i+1]]
	}
	return rows, nil
}

// documents reads all the tables, and returns each one's documents by its role.
func (r *request) documents() (map[string][]corpora.Document, error) {
	all := map[string][]corpora.Document{}
	for _, t := range r.Tables {
		docs, err := t.texts(r)
		if err == nil {
			err = t.outcomes(r, docs)
		}
		if err != nil {
			return nil, err
		}
		all[t.Role] = docs
	}
	return all, nil
}

func (t table) texts(r *request) (docs []corpora.Document, err error) {
	for c, name := range t.Columns {
		cells, err := cut(r.next(), r.next())
		if c == 0 {
			docs = make([]corpora.Document, len(cells))
		}
		if err != nil || len(cells) != len(docs) {
			return nil, errProtocol
		}
		for i, cell := range cells {
			doc, text := &docs[i], unsafe.String(unsafe.SliceData(cell), len(cell)) // Nothing writes to a request.
			if name != "" {
				doc.Fields = append(doc.Fields, corpora.Field{Name: name, Text: text})
			}
			switch {
			case c >= t.Texts || text == "":
			case doc.Text == "":
				doc.Text = text
			default:
				doc.Text += "\n" + text
			}
		}
	}
	return docs, nil
}

func (t table) outcomes(r *request, docs []corpora.Document) error {
	if t.Targets {
		targets := numbersOf[float64](r.next())
		if len(targets) != len(docs) {
			return errProtocol
		}
		for i := range docs {
			docs[i].Target = &targets[i]
		}
	}
	if t.Labels == nil {
		return nil
	}
	offsets := r.next()
	var labels []string
	for _, class := range numbersOf[int64](r.next()) {
		if class < 0 || class >= int64(len(t.Labels)) {
			return errProtocol
		}
		labels = append(labels, t.Labels[class])
	}
	rows, err := cut(offsets, labels)
	if err != nil || len(rows) != len(docs) {
		return errProtocol
	}
	for i := range docs {
		docs[i].Labels = rows[i]
	}
	return nil
}

// schema returns the one by which the command would read the same table from a file.
func (t table) schema(numbers bool) (s corpora.Schema) {
	s.Text = slices.DeleteFunc(slices.Clone(t.Columns[:min(max(t.Texts, 0), len(t.Columns))]), func(name string) bool { return name == "" })
	if slices.Contains(t.Columns, groupColumn) {
		s.Group = groupColumn
	}
	if slices.Contains(t.Columns, timeColumn) {
		s.Time = timeColumn
	}
	switch named := t.Outcome != "" && (corpora.Schema{Text: s.Text, Target: t.Outcome}).Check() == nil; {
	case numbers && named:
		s.Target = t.Outcome
	case numbers:
		for s.Target = "target"; slices.ContainsFunc(s.Text, func(name string) bool { return strings.EqualFold(name, s.Target) }); {
			s.Target += "_"
		}
	case named:
		s.Labels = []string{t.Outcome}
	}
	return s
}
