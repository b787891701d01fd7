package table

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/doccls/doccls/internal/base/jsonscan"
)

// splitLabels cuts a cell into its labels, and says whether it was written as a
// list. Bare names are cut apart only at a given separator, or where several are expected.
func splitLabels(text string, several bool, separator string) (labels []string, isList bool) {
	text = strings.TrimFunc(text, isPadding)
	if strings.ContainsAny(text[max(0, len(text)-1):], ")]}") {
		if labels, ok := readList(text); ok {
			return labels, true
		}
		brackets := text[:1] + text[len(text)-1:]
		if brackets == "[]" && (several || strings.Contains(text, ",")) || brackets == "{}" && several {
			text, several, isList = text[1:len(text)-1], true, true // as Spark and PostgreSQL print one
		}
	}
	switch {
	case separator != "":
		labels = strings.Split(text, separator)
	case several:
		labels = strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;|\n", r) })
	default:
		return []string{text}, false
	}
	for i := 0; isList && i < len(labels); i++ {
		labels[i] = strings.Trim(labels[i], ` '"`)
	}
	return labels, isList
}

var (
	// printedList matches a list, a tuple or a set of Python, an array of numpy and a vector of R.
	printedList = lazyPattern(`(?s)^(?:\[(.*)\]|(?:c|set)?\((.*[,'"].*|)\)|\{(.*)\}|array\(\[(.*)\](?:,\s*dtype=[^)]*)?\))$`)
	// printedItem matches a string, a number or a truth value, which numpy 2 wraps in its type.
	printedItem = lazyPattern(`(?s)^(?:np\.\w+\()?(?:u?'((?:[^'\\]|\\.)*)'|u?"((?:[^"\\]|\\.)*)"|([-+]?\d+\.?\d*|True|False))\)?(?:\s*,\s*|\s+|$)`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// readList reads JSON, or a printed list whose items are parted by commas or,
// as numpy does it, by white space alone.
func readList(text string) (labels []string, ok bool) {
	if json.Valid([]byte(text)) {
		return jsonLabels([]byte(text))
	}
	list := printedList().FindStringSubmatch(text)
	if list == nil {
		return nil, false
	}
	for rest := strings.TrimSpace(strings.Join(list[1:], "")); rest != ""; {
		item := printedItem().FindStringSubmatch(rest)
		if item == nil {
			return nil, false
		}
		labels = append(labels, unescapePython(item[1]+item[2])+wholeNumber(item[3]))
		rest = rest[len(item[0]):]
	}
	return labels, true
}

func unescapePython(text string) string {
	var b strings.Builder
	for {
		before, after, _ := strings.Cut(text, `\`)
		b.WriteString(before)
		if after == "" {
			return b.String()
		}
		r, _, rest, err := strconv.UnquoteChar(text[len(before):], after[0])
		if err != nil {
			r, rest = '\\', after
		}
		b.WriteRune(r)
		text = rest
	}
}

// jsonLabels reads a valid JSON value: a label, an object that holds some, or a
// list of those.
func jsonLabels(value []byte) (labels []string, ok bool) {
	switch value[0] {
	case '{':
		return objectLabels(jsonscan.Inside(value))
	case '[':
	default:
		return []string{jsonLabel(value)}, true
	}
	for _, item := range jsonscan.Inside(value) {
		if item.Value[0] == '[' {
			return nil, false
		}
		some, ok := jsonLabels(item.Value)
		if !ok {
			return nil, false
		}
		labels = append(labels, some...)
	}
	return labels, true
}

// objectLabels reads the choices or the taxonomy of Label Studio, or an object
// with a 0 or 1 for each label.
func objectLabels(members []jsonscan.Member) (labels []string, ok bool) {
	if choices := jsonscan.Find(members, "choices"); choices != nil && choices[0] == '[' {
		return scalarItems(choices)
	}
	if paths := jsonscan.Find(members, "taxonomy"); paths != nil && paths[0] == '[' {
		for _, path := range jsonscan.Inside(paths) {
			steps, ok := scalarItems(path.Value)
			if !ok {
				return nil, false
			}
			labels = append(labels, strings.Join(steps, "/"))
		}
		return labels, true
	}
	for _, m := range members {
		switch jsonLabel(m.Value) {
		case "1", "true":
			labels = append(labels, m.Key())
		case "0", "false":
		default:
			return nil, false
		}
	}
	return labels, true
}

func scalarItems(list []byte) (labels []string, ok bool) {
	for _, item := range jsonscan.Inside(list) {
		if !jsonscan.IsScalar(item.Value) {
			return nil, false
		}
		labels = append(labels, jsonLabel(item.Value))
	}
	return labels, list[0] == '['
}

// jsonLabel returns the label that a string, a number or a truth value is.
func jsonLabel(value []byte) string {
	text, _ := jsonscan.Text(value)
	if value[0] == '"' {
		return text
	}
	return wholeNumber(text)
}
