package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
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
		label = tidyLabel(label)
		if label != "" && !seen[label] {
			seen[label] = true
			tidy = append(tidy, strings.Clone(label))
		}
	}
	labels = slices.Clip(tidy)
	if c.size < maxCached {
		if c.known == nil {
			c.known = map[string][]string{}
		}
		c.known[strings.Clone(key)] = labels
		c.size += len(key) + 16
	}
	return labels
}

// tidyLabel drops what cannot be seen from the edges of a label, and spells a
// whole number or a truth value in one way.
func tidyLabel(label string) string {
	label = norm.NFC.String(strings.TrimFunc(label, isPadding))
	if narrow := width.Fold.String(label); isNumeral(narrow) {
		narrow = strings.Replace(narrow, ",", ".", 1)
		if !strings.ContainsAny(narrow, ".eE") {
			return narrow
		}
		if whole := wholeNumber(narrow); whole != narrow {
			return whole
		}
	}
	switch label {
	case "True", "TRUE", "False", "FALSE":
		return strings.ToLower(label)
	}
	return label
}

// numeral matches a number as programs print one in any locale. A code such as
// 1E5, and a thousand such as 1,000, are not among those.
var numeral = lazyPattern(`^[-+]?\d+(\.0+|,00?|(\.\d+)?[eE][-+]\d\d)?$`)

func isNumeral(label string) bool {
	return label != "" && strings.ContainsAny(label[:1], "+-0123456789") && numeral().MatchString(label)
}

func isPadding(r rune) bool {
	const firstTag = 0xE0000 // Tags are invisible too, but they end the emoji of some flags.
	return r == 0 || unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) && r < firstTag
}

// spellings give a model's classes that could be spelled otherwise, by their own
// spelling and by the tidy one. A folder's name, for one, is not tidied.
type spellings map[string]string

func spellingsOf(classes []string) spellings {
	s := spellings{}
	for _, class := range classes {
		tidy := tidyLabel(class)
		if _, err := strconv.Atoi(tidy); err != nil && tidy == class && !isMark(class) {
			continue
		}
		s[tidy] = cmp.Or(s[tidy], class)
		s[class] = class
	}
	return s
}

// apply returns labels as the model spells them.
func (s spellings) apply(labels []string) []string {
	for i := 0; len(s) > 0 && i < len(labels); i++ {
		class, ok := s[labels[i]]
		if !ok {
			class, ok = s[tidyLabel(labels[i])]
		}
		if ok && class != labels[i] {
			labels = slices.Clone(labels)
			labels[i] = class
		}
	}
	return labels
}

// Spell returns a label as it is spelled among classes, if it is one of them.
func Spell(label string, classes []string) string {
	if slices.Contains(classes, label) {
		return label
	}
	tidy := tidyLabel(label)
	for _, class := range classes {
		if tidyLabel(class) == tidy {
			return class
		}
	}
	return label
}

// wholeNumber writes a number such as +1 or 1.0 as 1. It leaves all else alone.
func wholeNumber(text string) string {
	if x, err := strconv.ParseFloat(text, 64); err == nil && x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		return strconv.FormatInt(int64(x), 10)
	}
	return text
}
