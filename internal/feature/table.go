package feature

import (
	"context"
	"slices"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/feature/weigh"
)

// A Table is the n-grams of one length in one leaf of a kernel, or that leaf's
// numeric coordinates.
type Table struct {
	// Leaf is the leaf's number. The tables of a leaf share their Weighting.
	Leaf int
	// Field is the field that it reads, or "" for the text.
	Field string
	// Row gives the coordinates. It is nil for n-grams, which the rest describes.
	Row    Row
	Source grams.Source
	// Order is the n-grams' length.
	Order int
	// Masks, unless nil, make each n-gram one feature for each of them.
	Masks     []grams.Mask
	Weighting weigh.Weighting
}

// A Row is a way to take numeric coordinates from a document, or from one of its
// fields. Rows that are equal give the same ones.
type Row interface {
	// Coordinates returns them by ascending index. It may build them in room.
	Coordinates(doc *document.Document, field string, room *[]document.Component) []document.Component
	// In reports whether the document has such a row.
	In(doc *document.Document, field string) bool
}

// Binary reports whether every term frequency in the table is 1.
func (t *Table) Binary() bool { return t.Weighting.TF == weigh.Binary }

// SameSymbols reports whether two tables cut the same text in the same way.
func (t *Table) SameSymbols(other *Table) bool {
	return t.Row == nil && other.Row == nil && t.Field == other.Field && t.Source == other.Source
}

// sameWords reports whether two tables find the same words in the same text, to count them or their characters.
func (t *Table) sameWords(other *Table) bool {
	return t.Row == nil && other.Row == nil && t.Field == other.Field && t.Source.Words() == other.Source.Words()
}

// Text returns a document's field, or its text if the name is "". A field
// that the document lacks is empty.
func Text(doc *document.Document, field string) string {
	if field == "" {
		return doc.Text
	}
	text, _ := doc.Field(field)
	return text
}

// CoordinateHash stands in for an n-gram's hash in a numeric row.
func CoordinateHash(index int) uint64 { return grams.Mix(uint64(index) + 1) }

// Squares fits a kernel's tables to training documents, of which counts tells
// by table. It returns s² by table and feature.
func Squares(ctx context.Context, tables []Table, counts []weigh.Counts, training weigh.Training, threads int) ([][]float32, error) {
	leaves := tables[len(tables)-1].Leaf + 1
	weightings, byLeaf := make([]weigh.Weighting, leaves), make([][]weigh.Counts, leaves)
	for i, t := range tables {
		weightings[t.Leaf], byLeaf[t.Leaf] = t.Weighting, append(byLeaf[t.Leaf], counts[i])
	}
	fits := make([]*weigh.Fit, leaves)
	err := parallel.For(ctx, threads, leaves, func(_, leaf int) error {
		fits[leaf] = weightings[leaf].Fit(training, byLeaf[leaf]...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	squares := make([][]float32, len(tables))
	return squares, parallel.For(ctx, threads, len(tables), func(_, i int) error {
		square := make([]float32, len(counts[i].DF()))
		for id, s := range fits[tables[i].Leaf].Factors(counts[i]) {
			square[id] = float32(s * s)
		}
		squares[i] = square
		return nil
	})
}

// UnseenSquares returns each leaf's s² for an n-gram that none of so many
// training documents holds.
func UnseenSquares(tables []Table, documents int) []float64 {
	squares := make([]float64, tables[len(tables)-1].Leaf+1)
	for _, t := range tables {
		s := t.Weighting.Unseen(documents)
		squares[t.Leaf] = s * s
	}
	return squares
}

// Telling reports, for each table, whether it counts in the share of a document that
// a model knows. Words and pairs of words do. Characters are known in any text of the
// language, so they count only for a kernel that has nothing else.
func Telling(tables []Table) []bool {
	isWords := func(t Table) bool { return t.Row == nil && !t.Source.Chars && t.Order <= 2 }
	telling, words := make([]bool, len(tables)), slices.ContainsFunc(tables, isWords)
	for i, t := range tables {
		telling[i] = isWords(t) || !words && t.Row == nil
	}
	return telling
}

// KnownShare returns the share of so many occurrences of n-grams that are known. Half of
// one more is added, so that a word or two say less than a page.
func KnownShare(known, occurrences int) float64 {
	if occurrences == 0 {
		return 1
	}
	return (float64(known) + 0.5) / float64(occurrences+1)
}
