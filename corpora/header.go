package corpora

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/doccls/doccls/internal/base/setting"
)

// A header says what each cell of a row, or member of a JSON object, is for.
type header struct {
	names []string
	// text and labels are the wanted columns. A text column goes by the name of its field.
	text, labels []column
	vector       column
	id           int    // a place, or -1
	fields       []int  // the places of all other columns
	several      bool   // the one label column is "labels", which holds any number
	inPath       string // the cell of a label column that is absent, because the path holds it
	numbered     bool   // the table has no header, and its first row is data
}

// newHeader finds the wanted columns among names, or says which is lacking. A
// sparse row leaves out what is empty.
func (s *scan) newHeader(names []string, sparse bool) (*header, error) {
	h := &header{text: s.textChoices.among(names, sparse), id: -1}
	if h.text == nil && !s.mayLackText() {
		return nil, s.errNoText(names)
	}
	vector, err := s.vectorColumn(names)
	if err != nil {
		return nil, err
	}
	h.vector = vector
	for _, name := range names {
		h.names = append(h.names, strings.TrimSpace(name))
	}
	free := slices.Clone(h.names)
	for _, c := range h.text {
		if !c.isAbsent() {
			free[c.at] = ""
		}
	}
	h.labels = s.labelChoices.among(free, sparse)
	for _, f := range s.partition {
		if h.labels == nil && s.labelChoices.among([]string{f.Name}, false) != nil {
			h.labels, h.inPath = []column{{f.Name, -1}}, f.Text
		}
	}
	h.several = len(h.labels) == 1 && sameName(h.labels[0].name, "labels")

	wanted := slices.Concat(h.text, h.labels)
	if !vector.isAbsent() {
		wanted = append(wanted, vector)
	}
	for i, name := range h.names {
		switch {
		case slices.ContainsFunc(wanted, func(c column) bool { return c.at == i }):
		case slices.ContainsFunc(wanted, func(c column) bool { return sameName(c.name, name) }):
			return nil, fmt.Errorf("two columns are named %s; rename one", excerpt(name))
		case isLabelName(name): // As a field it would give the answer away.
		case sameName(name, "id") && h.id < 0:
			h.id = i
		default:
			h.fields = append(h.fields, i)
		}
	}
	if h.labels == nil && !s.Unlabelled {
		return nil, s.errNoLabels(names)
	}
	h.nameTextFields(s.expected.Text)
	return h, nil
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
		if indexOfName(expected, c.name) < 0 && len(unmet) > 0 {
			h.text[i].name, unmet = unmet[0], unmet[1:]
		}
	}
}

func (h *header) hasText(name string) bool {
	return slices.ContainsFunc(h.text, func(c column) bool { return sameName(c.name, name) })
}

// warnOfAbsent names the columns that are to be read and that the table id lacks.
func (s *scan) warnOfAbsent(id string, h *header) {
	for _, c := range h.text {
		if c.isAbsent() {
			s.warn(id, fmt.Errorf("a row has no %s, which is taken as empty", excerpt(c.name)))
		}
	}
	if h.text == nil && s.Expected == nil {
		s.warn(id, setting.Errorf("no text column, so only the vectors are read; %v names one", setting.TextColumn))
	}
	single := len(s.schema.Labels) == 0 && len(h.labels) == 1 && sameName(h.labels[0].name, "label")
	if single && !s.Unlabelled && !s.regression && indexOfName(h.names, "labels") >= 0 {
		s.warn(id, setting.Errorf(`the column "label" is read, and not "labels"; %v chooses`, setting.LabelColumn))
	}
	lacks := func(name string) bool { return !h.hasText(name) && indexOfName(h.names, name) < 0 }
	filled := len(s.expected.Text) > 1
	for _, name := range s.expected.Text {
		if lacks(name) && (filled || len(s.schema.Text) == 0) {
			s.warn(id, fmt.Errorf("no column %s, which the model was trained on; reading %s in its place", excerpt(name), excerpt(h.text[0].name)))
		}
	}
	for _, name := range s.expected.Fields {
		if lacks(name) && (!filled || indexOfName(s.expected.Text, name) < 0) {
			s.warn(id, fmt.Errorf("no column %s, which the model reads; it is taken as empty", excerpt(name)))
		}
	}
}

// numbersOf gives d the vector and the target among a row's cells, where those
// are wanted. Typed says that the target's cell is a number and not text.
func (h *header) numbersOf(d *Document, cell func(at int) string, typed bool, labels *labelReader) (err error) {
	if !h.vector.isAbsent() {
		d.Vector, err = labels.s.vector(cell(h.vector.at))
	}
	switch {
	case err != nil || !labels.s.regression || h.labels == nil:
	case h.labels[0].isAbsent():
		d.Target, err = labels.target(h.inPath, false)
	default:
		d.Target, err = labels.target(cell(h.labels[0].at), typed)
	}
	return err
}

// labelsOf returns the labels among a row's cells.
func (h *header) labelsOf(cell func(at int) string, labels *labelReader) ([]string, error) {
	switch {
	case labels.s.regression:
		return nil, nil
	case len(h.labels) != 1:
		return labels.marks(h.labels, cell)
	case h.labels[0].isAbsent():
		return labels.cell(h.inPath, h.several)
	}
	return labels.cell(cell(h.labels[0].at), h.several)
}

// content returns a row's text and fields. Cell returns the text at a place,
// and whether it can be a field.
func (h *header) content(cell func(at int) (string, bool)) (text string, fields []Field) {
	add := func(name, text string) {
		if fields == nil {
			fields = make([]Field, 0, len(h.text)+len(h.fields))
		}
		fields = append(fields, Field{name, text})
	}
	if len(h.text) > 1 {
		var parts []string
		for _, c := range h.text {
			part, _ := cell(c.at)
			add(c.name, part)
			if part != "" {
				parts = append(parts, part)
			}
		}
		text = strings.Join(parts, "\n")
	}
	for _, at := range h.fields {
		if part, ok := cell(at); ok {
			add(cmp.Or(h.names[at], strconv.Itoa(at+1)), part)
		}
	}
	if len(h.text) == 1 {
		// A kernel can name the text's column beside the others. A bare "text"
		// is not worth the allocation.
		text, _ = cell(h.text[0].at)
		if fields != nil || !strings.EqualFold(h.text[0].name, "text") {
			add(h.text[0].name, text)
		}
	}
	return text, fields
}
