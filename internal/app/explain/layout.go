package explain

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/tokenize"
)

// A Layout ties a document's contributions to the words that they lie in.
type Layout struct {
	doc           corpora.Document
	contributions []classifier.Contribution
	fields        map[string]*fieldWords
}

// LayOut finds the words of each field that has n-grams.
func LayOut(doc corpora.Document, contributions []classifier.Contribution) Layout {
	fields := make(map[string]*fieldWords)
	for _, c := range contributions {
		if len(c.Spans) > 0 && fields[c.Field] == nil {
			fields[c.Field] = split(FieldText(doc, c.Field), c.Field, contributions)
		}
	}
	return Layout{doc, contributions, fields}
}

// Fields returns the names of the fields that have n-grams, in order.
func (l Layout) Fields() []string { return slices.Sorted(maps.Keys(l.fields)) }

// block is the number of bytes to which places are rounded.
const block = 16

// fieldWords are the words and punctuation of a text that lie near some spans.
// What is too long to be a word, or is a sequence of bases or amino acids, is cut
// into its characters.
type fieldWords struct {
	words []tokenize.Span
	// before has, for each block up to the last word, how many words end before it.
	before []int32
}

func split(text, field string, contributions []classifier.Contribution) *fieldWords {
	near, l := make([]bool, len(text)/block+1), new(fieldWords)
	for _, c := range contributions {
		if c.Field != field {
			continue
		}
		for _, span := range c.Spans {
			for b := span[0] / block; b <= span[1]/block; b++ {
				near[b] = true
			}
		}
	}
	// In prose, a block touches up to about six words.
	blocks := 0
	for _, is := range near {
		blocks += simd.One[int](is)
	}
	l.words, l.before = make([]tokenize.Span, 0, 6*blocks), make([]int32, 0, len(near))
	isNear := func(start, end int) bool { return slices.Contains(near[start/block:end/block+1], true) }
	add := func(start, end int) {
		if isNear(start, end) {
			for len(l.before) <= end/block {
				l.before = append(l.before, int32(len(l.words)))
			}
			l.words = append(l.words, tokenize.Span{Start: start, End: end})
		}
	}
	longest := 32
	if isSequence(text) {
		longest = 0
	}
	for offset, piece := range (grams.Source{}).Pieces(text) {
		if !isNear(offset, offset+len(piece)) {
			continue
		}
		for token := range expr.TextRules.Words(piece, true) {
			if len(token.Text) <= longest || utf8.RuneCountInString(token.Text) <= longest {
				add(offset+token.Start, offset+token.End)
				continue
			}
			for at := token.Start; at < token.End; {
				_, size := utf8.DecodeRuneInString(piece[at:])
				add(offset+at, offset+at+size)
				at += size
			}
		}
	}
	return l
}

// isSequence reports whether a text is all capitals or all bases, and longer
// than an abbreviation.
func isSequence(text string) bool {
	const shortest = 8
	only := func(letters string) bool { return strings.Trim(text, letters) == "" }
	return len(text) >= shortest && (only("ABCDEFGHIJKLMNOPQRSTUVWXYZ") || only("ACGTUNacgtun"))
}

// touching returns the range of the words that overlap a span.
func (l *fieldWords) touching(span [2]int) (from, to int) {
	if span[0]/block >= len(l.before) {
		return 0, 0
	}
	from = int(l.before[span[0]/block])
	for from < len(l.words) && l.words[from].End <= span[0] {
		from++
	}
	to = from
	for to < len(l.words) && l.words[to].Start < span[1] {
		to++
	}
	return from, to
}
