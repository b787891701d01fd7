package corpora

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxCached bounds a labelCache, in bytes, so that a stream whose every row has
// another label still runs in constant memory.
const maxCached = 256 << 10

// A labelCache remembers the labels that a piece of text stands for, so that
// most rows need no parsing or allocation for theirs.
type labelCache struct {
	known map[string][]string
	size  int
}

// put tidies labels and remembers them under key.
func (c *labelCache) put(key string, labels []string) []string {
	var tidy []string
	seen := map[string]bool{}
	for _, label := range labels {
		label = norm.NFC.String(strings.Trim(strings.TrimSpace(label), "\x00"+byteOrderMark))
		if label != "" && !seen[label] {
			seen[label] = true
			tidy = append(tidy, strings.Clone(label))
		}
	}
	return c.keep(key, slices.Clip(tidy))
}

func (c *labelCache) keep(key string, labels []string) []string {
	if c.size < maxCached {
		if c.known == nil {
			c.known = map[string][]string{}
		}
		c.known[strings.Clone(key)] = labels
		c.size += len(key) + 16
	}
	return labels
}

// folder returns the label of a class folder, which is its name as it stands.
func (c *labelCache) folder(name string) []string {
	if labels, ok := c.known[name]; ok {
		return labels
	}
	return c.keep(name, []string{strings.Clone(name)})
}

// cell returns the labels in a table's cell: a JSON array, or if several is
// set also a list as people and Python write them, or else one label.
func (c *labelCache) cell(text string, several bool) []string {
	if labels, ok := c.known[text]; ok {
		return labels
	}
	return c.put(text, splitLabels(text, several))
}

func splitLabels(text string, several bool) []string {
	text = strings.TrimSpace(text)
	bracketed := strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
	if bracketed {
		if labels, err := jsonLabels([]byte(text)); err == nil {
			return labels
		}
	}
	if !several {
		return []string{text}
	}
	if bracketed {
		text = text[1 : len(text)-1]
	}
	labels := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;|\n", r) })
	for i := 0; bracketed && i < len(labels); i++ {
		labels[i] = strings.Trim(labels[i], ` '"`)
	}
	return labels
}

// jsonLabels reads an array of strings, numbers or truth values.
func jsonLabels(array []byte) ([]string, error) {
	var items []json.RawMessage
	if err := json.Unmarshal(array, &items); err != nil {
		return nil, err
	}
	labels := make([]string, len(items))
	for i, item := range items {
		var err error
		if labels[i], err = jsonLabel(item); err != nil {
			return nil, err
		}
	}
	return labels, nil
}

func jsonLabel(value []byte) (string, error) {
	text, ok := jsonText(value)
	if !ok {
		return "", errors.New("a label must be a string or a number, or a list of those")
	}
	if value[0] != '"' {
		text = wholeNumber(text)
	}
	return text, nil
}

// wholeNumber writes a number such as +1 or 1.0 as 1. It leaves all else alone.
func wholeNumber(text string) string {
	if x, err := strconv.ParseFloat(text, 64); err == nil && x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		return strconv.FormatInt(int64(x), 10)
	}
	return text
}
