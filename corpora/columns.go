package corpora

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/internal/base/setting"
)

var errNoLabel = errors.New("the label is empty")

// A role is what a table's column, or a JSON object's member, is used for.
type role int

const (
	fieldRole role = iota
	textRole
	labelRole
	labelsRole // may hold several labels, or none
	idRole
	unusedRole // holds labels, but not the wanted ones; as a field it would give the answer away
)

func (s *scan) roleOf(name string) role {
	name = strings.TrimSpace(name)
	is := func(want string) bool {
		return strings.EqualFold(norm.NFC.String(name), norm.NFC.String(strings.TrimSpace(want)))
	}
	switch {
	case is(cmp.Or(s.TextColumn, "text")):
		return textRole
	case is(cmp.Or(s.LabelColumn, "labels")) && is("labels"):
		return labelsRole
	case is(cmp.Or(s.LabelColumn, "label")):
		return labelRole
	case is("label") || is("labels"):
		return unusedRole
	case is("id"):
		return idRole
	}
	return fieldRole
}

// errNoColumn says that none of the names has the text's role, or the label's.
func (s *scan) errNoColumn(missing role, names []string) error {
	what, given, option := "text", s.TextColumn, setting.TextColumn
	if missing != textRole {
		what, given, option = "label", s.LabelColumn, setting.LabelColumn
	}
	var shown []string
	for _, name := range names {
		if name = strings.TrimSpace(name); name != "" {
			shown = append(shown, excerpt(name))
		}
	}
	const most = 12
	if len(shown) > most {
		shown = append(shown[:most], "...")
	}
	among := ""
	if len(shown) > 0 {
		among = " among " + strings.Join(shown, ", ")
	}
	if given != "" {
		return setting.Errorf("no column %q%s; check %v", given, among, option)
	}
	return setting.Errorf("no %s column%s; name it with %v", what, among, option)
}

// excerpt quotes the start of a piece of the user's data for a message.
func excerpt(text string) string {
	const most = 40
	n := 0
	for i := range text {
		if n++; n > most {
			return strconv.Quote(text[:i] + "...")
		}
	}
	return strconv.Quote(text)
}

// withText adds the text's own column to a row's fields, so that a kernel can
// name it beside the others. A bare "text" column is not worth the allocation.
func withText(fields []Field, name, text string) []Field {
	if len(fields) == 0 && strings.EqualFold(name, "text") {
		return nil
	}
	return append(fields, Field{name, text})
}
