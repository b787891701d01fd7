package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/doccls/doccls/internal/base/jsonscan"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/document"
)

// maxColumns is six times what a spreadsheet holds. A column costs far more
// memory than the one separator that makes it.
const maxColumns = jsonscan.MaxMembers

var errTooWide = fmt.Errorf("more than %d columns; wide numeric data belongs in a LIBSVM file", maxColumns)

// A header says what each cell of a row, or member of a JSON object, is for.
type header struct {
	*table
	names []string
	// text and label are the wanted columns. A text column goes by the name of its field.
	text, label []column
	roles       []column      // one for each of wanted.roles
	id          int           // a place, or -1
	fields      []int         // the places of all other columns
	inPath      string        // the cell of a label column that is absent, because the path holds it
	kind        labelColumn   // of the one label column
	repeats     map[int][]int // the later places of each column whose name is repeated
	numbered    bool          // the table has no header, and its first row is data
}

// newHeader finds the wanted columns among names, or says which is lacking. A
// sparse row leaves out what is empty.
func (t *table) newHeader(names []string, sparse bool) (*header, error) {
	h := &header{table: t, text: t.want.text.among(names, sparse), id: -1}
	if h.text == nil && !t.want.mayLackText() {
		return nil, t.want.errNoText(names)
	}
	for _, r := range t.want.roles {
		c := column{r.column(), document.IndexOfName(names, r.column())}
		if h.roles = append(h.roles, c); c.isAbsent() && !r.optional {
			return nil, r.errAbsent(names)
		}
	}
	for _, name := range names {
		h.names = append(h.names, strings.TrimSpace(name))
	}
	var repeated map[int]bool
	if !sparse {
		repeated = h.findRepeats()
	}
	h.findLabels(sparse)
	taken := slices.Concat(h.text, h.label, h.roles)
	for i, name := range h.names {
		switch {
		case repeated[i], slices.ContainsFunc(taken, func(c column) bool { return c.at == i }):
		case slices.ContainsFunc(taken, func(c column) bool { return document.SameName(c.name, name) }):
			return nil, fmt.Errorf("two columns are named %s; rename one", excerpt(name))
		case isLabelName(name): // As a field it would give the answer away.
		case document.SameName(name, "id") && h.id < 0:
			h.id = i
		default:
			h.fields = append(h.fields, i)
		}
	}
	if h.label == nil && !sparse && !t.Unlabelled && t.inFolder() == nil {
		return nil, t.want.errNoLabels(names)
	}
	h.nameTextFields(t.want.expected.Text)
	return h, nil
}

// findLabels looks among the columns that are not text, and then in the path.
func (h *header) findLabels(sparse bool) {
	free := slices.Clone(h.names)
	for _, c := range h.text {
		if !c.isAbsent() {
			free[c.at] = ""
		}
	}
	h.label = h.want.labels.among(free, sparse)
	for _, f := range h.partition {
		if h.label == nil && h.want.labels.among([]string{f.Name}, false) != nil {
			h.label, h.inPath = []column{{f.Name, -1}}, f.Text
		}
	}
	switch {
	case len(h.label) != 1:
	case h.repeats[h.label[0].at] != nil:
		h.kind = repeatedColumn
	case document.SameName(h.label[0].name, "labels"):
		h.kind = severalColumn
	case document.SameName(h.label[0].name, "label"):
		h.kind = singleColumn
	}
}

// findRepeats notes the names that are repeated, as Jira does with a field of
// several values, and returns the places of the repeats.
func (h *header) findRepeats() map[int]bool {
	first, repeated := map[string]int{}, map[int]bool{}
	h.repeats = map[int][]int{}
	for i, name := range h.names {
		at, again := first[name]
		isNumber := h.want.regression && h.want.labels.includes(name) || slices.ContainsFunc(h.roles, func(c column) bool { return c.at == at })
		if !again {
			first[name] = i
		} else if name != "" && !isNumber {
			h.repeats[at], repeated[i] = append(h.repeats[at], i), true
		}
	}
	return repeated
}

// inFolder returns the label of the class folder that the table lies in, or nil.
func (t *table) inFolder() []string {
	if t.file == nil {
		return nil
	}
	return t.file.Labels
}

// nameTextFields lets text columns take the places, in their order, of as many
// others that a model expects.
func (h *header) nameTextFields(expected []string) {
	if len(h.text) == 1 {
		h.text[0].name = h.names[h.text[0].at]
		return
	}
	if len(h.text) != len(expected) {
		return
	}
	unmet := slices.DeleteFunc(slices.Clone(expected), h.hasText)
	for i, c := range h.text {
		if document.IndexOfName(expected, c.name) < 0 && len(unmet) > 0 {
			h.text[i].name, unmet = unmet[0], unmet[1:]
		}
	}
}

func (h *header) hasText(name string) bool {
	return slices.ContainsFunc(h.text, func(c column) bool { return document.SameName(c.name, name) })
}

// warnOfAbsent names the columns that are to be read and that the table lacks.
func (h *header) warnOfAbsent() {
	w := h.want
	for _, c := range h.text {
		if c.isAbsent() {
			h.warn(fmt.Errorf("a row has no %s, which is taken as empty", excerpt(c.name)))
		}
	}
	if h.text == nil && !w.hasModel {
		h.warn(setting.Errorf("no text column, so only the vectors are read; %v names one", setting.TextColumn))
	}
	single := len(w.given.Labels) == 0 && len(h.label) == 1 && document.SameName(h.label[0].name, "label")
	if single && !w.regression && document.IndexOfName(h.names, "labels") >= 0 {
		h.labels.warn(setting.Errorf(`the column "label" is read, and not "labels"; %v chooses`, setting.LabelColumn))
	}
	if h.label != nil && h.inFolder() != nil {
		h.warn(fmt.Errorf("the labels are those in the column %s, and not the folder's name", excerpt(h.label[0].name)))
	}
	lacks := func(name string) bool { return !h.hasText(name) && document.IndexOfName(h.names, name) < 0 }
	filled := len(w.expected.Text) > 1
	for _, name := range w.expected.Text {
		if lacks(name) && (filled || len(w.given.Text) == 0) {
			h.warn(fmt.Errorf("no column %s, which the model was trained on; reading %s in its place", excerpt(name), excerpt(h.text[0].name)))
		}
	}
	for _, name := range w.expected.Fields {
		if lacks(name) && (!filled || document.IndexOfName(w.expected.Text, name) < 0) {
			h.warn(fmt.Errorf("no column %s, which the model reads; it is taken as empty", excerpt(name)))
		}
	}
}

// A row is the cells of a CSV file or a sheet, or else the members of an object.
type row struct {
	cells   []string
	members []jsonscan.Member
}

// json returns the member at a place, or nil.
func (r row) json(at int) []byte {
	if at < 0 || at >= len(r.members) {
		return nil
	}
	return r.members[at].Value
}

// text returns what is at a place: for a list or an object, its JSON.
func (r row) text(at int) string {
	if value := r.json(at); value != nil {
		if text, ok := jsonscan.Text(value); ok {
			return text
		}
		return string(value)
	}
	if at < 0 || at >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[at])
}

// document reads a row.
func (h *header) document(r row) (d document.Document, err error) {
	for first, later := range h.repeats {
		parts := []document.Field{{Text: r.text(first)}}
		for _, at := range later {
			parts = append(parts, document.Field{Text: r.text(at)})
		}
		if first < len(r.cells) {
			r.cells[first] = joined(parts)
		}
	}
	d.ID = strings.Clone(strings.TrimSpace(r.text(h.id)))
	for _, c := range h.text {
		if value := r.json(c.at); value != nil && !jsonscan.IsScalar(value) {
			return d, fmt.Errorf("%s is a list or an object, not text", excerpt(h.names[c.at]))
		}
	}
	d.Text, d.Fields = h.content(r)
	for i, c := range h.roles {
		if d, err = h.want.roles[i].fill(d, r.text(c.at)); err != nil {
			return d, err
		}
	}
	err = h.labels.fill(&d, h, r)
	return d, err
}

// content returns a row's text and fields.
func (h *header) content(r row) (text string, fields []document.Field) {
	add := func(name, text string) {
		if fields == nil {
			fields = make([]document.Field, 0, len(h.text)+len(h.fields))
		}
		fields = append(fields, document.Field{Name: name, Text: text})
	}
	if len(h.text) > 1 {
		for _, c := range h.text {
			add(c.name, r.text(c.at))
		}
		text = joined(fields)
	}
	for _, at := range h.fields {
		if value := r.json(at); value != nil && value[0] != '"' {
			continue
		}
		if part := r.text(at); part != "" || h.names[at] != "" {
			add(cmp.Or(h.names[at], strconv.Itoa(at+1)), part)
		}
	}
	if len(h.text) == 1 {
		// A kernel can name the text's column beside the others. A bare "text"
		// is not worth the allocation.
		text = r.text(h.text[0].at)
		if fields != nil || !strings.EqualFold(h.text[0].name, "text") {
			add(h.text[0].name, text)
		}
	}
	return text, fields
}

// joined returns the texts that are not empty, one under the other.
func joined(fields []document.Field) string {
	var parts []string
	for _, f := range fields {
		if f.Text != "" {
			parts = append(parts, f.Text)
		}
	}
	return strings.Join(parts, "\n")
}
