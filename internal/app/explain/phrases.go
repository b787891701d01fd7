package explain

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/expr"
)

// A Phrase is one or more whole words of a document, and what the n-grams that
// lie in just those words add to a score.
type Phrase struct {
	// Text is as the document first spells it, with each run of white space as one space.
	Text  string
	Field string
	Value float64
}

// Phrases gathers the contributions of doc's n-grams under the words that they
// lie in, so that "ref", "fund" and "refund" are one entry. The highest value
// comes first, and the sum stays the same. A contribution that is not an n-gram
// is an entry of its own.
func Phrases(doc corpora.Document, contributions []classifier.Contribution) []Phrase {
	type name struct{ field, text string }
	var phrases []Phrase
	position := map[name]int{}
	wordsOf := map[string][]Mark{}
	for _, c := range contributions {
		if len(c.Spans) == 0 {
			phrases = append(phrases, Phrase{c.Text, c.Field, c.Value})
			continue
		}
		text := FieldText(doc, c.Field)
		words, ok := wordsOf[c.Field]
		if !ok {
			words = split(text)
			wordsOf[c.Field] = words
		}
		for _, span := range c.Spans {
			if touched := touching(words, span); len(touched) > 0 {
				span = [2]int{touched[0].Start, touched[len(touched)-1].End}
			}
			spelling := strings.Join(strings.Fields(text[span[0]:span[1]]), " ")
			key := name{c.Field, strings.ToLower(spelling)}
			p, ok := position[key]
			if !ok {
				p, position[key] = len(phrases), len(phrases)
				phrases = append(phrases, Phrase{Text: spelling, Field: c.Field})
			}
			phrases[p].Value += c.Value / float64(len(c.Spans))
		}
	}
	slices.SortStableFunc(phrases, func(a, b Phrase) int { return cmp.Compare(b.Value, a.Value) })
	return phrases
}

// FieldText returns the text that a contribution's spans refer to.
func FieldText(doc corpora.Document, field string) string {
	if field == "" {
		return doc.Text
	}
	text, _ := doc.Field(field)
	return text
}

// split returns the words and punctuation of text. What is too long to be a
// word, or is a sequence of bases or amino acids, is cut into its characters.
func split(text string) (words []Mark) {
	longest := 32
	if isSequence(text) {
		longest = 0
	}
	for token := range expr.TextRules.Words(text, true) {
		if utf8.RuneCountInString(token.Text) <= longest {
			words = append(words, Mark{Start: token.Start, End: token.End})
			continue
		}
		for at := token.Start; at < token.End; {
			_, size := utf8.DecodeRuneInString(text[at:])
			words = append(words, Mark{Start: at, End: at + size})
			at += size
		}
	}
	return words
}

// isSequence reports whether a text is all capitals or all bases, and longer
// than an abbreviation.
func isSequence(text string) bool {
	const shortest = 8
	only := func(letters string) bool { return strings.Trim(text, letters) == "" }
	return len(text) >= shortest && (only("ABCDEFGHIJKLMNOPQRSTUVWXYZ") || only("ACGTUNacgtun"))
}

// touching returns the words that overlap a span.
func touching(words []Mark, span [2]int) []Mark {
	first, _ := slices.BinarySearchFunc(words, span[0]+1, func(w Mark, at int) int { return cmp.Compare(w.End, at) })
	last, _ := slices.BinarySearchFunc(words, span[1], func(w Mark, at int) int { return cmp.Compare(w.Start, at) })
	return words[first:max(first, last)]
}
