package explain

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/doccls/doccls/corpora"
)

// A Phrase is one or more whole words of a document, and what the n-grams that
// lie in just those words add to a score.
type Phrase struct {
	// Text is as the document first spells it, with each run of white space as one space.
	Text  string `json:"text"`
	Field string `json:"field,omitempty"`
	// Kind is empty for words, and otherwise "coordinate", "encoder" or "support vector".
	Kind  string  `json:"kind,omitempty" enum:"coordinate,encoder,support vector"`
	Value float64 `json:"value"`
	place int     // orders equal values, which is cheaper than a stable sort
}

// Phrases gathers the contributions of the n-grams under the words that they
// lie in, so that "ref", "fund" and "refund" are one entry. The highest value
// comes first, and the sum stays the same. A contribution that is not an n-gram
// is an entry of its own.
func (l Layout) Phrases() []Phrase {
	phrases, positions := make([]Phrase, 0, len(l.contributions)), make(map[string]int, len(l.contributions))
	var key []byte
	for _, c := range l.contributions {
		if len(c.Spans) == 0 {
			phrases = append(phrases, Phrase{Text: c.Text, Field: c.Field, Kind: kindOf(c), Value: c.Value, place: len(phrases)})
			continue
		}
		text, f := FieldText(l.doc, c.Field), l.fields[c.Field]
		for _, span := range c.Spans {
			if from, to := f.touching(span); from < to {
				span = [2]int{f.words[from].Start, f.words[to-1].End}
			}
			written := text[span[0]:span[1]]
			key = appendKey(key[:0], c.Field, written)
			p, ok := positions[string(key)]
			if !ok {
				p, positions[string(key)] = len(phrases), len(phrases)
				phrases = append(phrases, Phrase{Text: strings.Join(strings.Fields(written), " "), Field: c.Field, place: p})
			}
			phrases[p].Value += c.Value / float64(len(c.Spans))
		}
	}
	slices.SortFunc(phrases, func(a, b Phrase) int { return cmp.Or(cmp.Compare(b.Value, a.Value), a.place-b.place) })
	return phrases
}

// Sides returns the top phrases that count for a score and against it, the strongest first.
func (l Layout) Sides(top int) (pro, con []Phrase) {
	phrases := l.Phrases()
	pro, con = []Phrase{}, []Phrase{}
	for i := range min(top, len(phrases)) {
		if p := phrases[i]; p.Value > 0 {
			pro = append(pro, p)
		}
		if p := phrases[len(phrases)-1-i]; p.Value < 0 {
			con = append(con, p)
		}
	}
	return pro, con
}

// appendKey appends what the spellings of one phrase have in common.
func appendKey(key []byte, field, written string) []byte {
	key = append(append(key, field...), 0xff) // which UTF-8 never holds
	for word := range strings.FieldsSeq(written) {
		for _, r := range word {
			key = utf8.AppendRune(key, unicode.ToLower(r))
		}
		key = append(key, ' ')
	}
	return key
}

// FieldText returns the text that a contribution's spans refer to.
func FieldText(doc corpora.Document, field string) string {
	if field == "" {
		return doc.Text
	}
	text, _ := doc.Field(field)
	return text
}
