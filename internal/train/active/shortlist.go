package active

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/copies"
)

// nearCopy is the similarity from which a second document teaches little.
const nearCopy = 0.6

// A Candidate is a document with its position in a stream. A lower Key is better.
type Candidate struct {
	Document document.Document
	Position int
	Key      float64
}

// A Shortlist keeps the best candidates of a stream, without the copies of
// better ones or of known documents. Its memory does not grow with the stream.
type Shortlist struct {
	top, threads int
	known        []document.Document
	held         []Candidate
	// bar is the key that a newcomer must beat, and kept the size after the last sift.
	bar  float64
	kept int
}

// NewShortlist returns an empty list that will yield top candidates.
func NewShortlist(top int, known []document.Document, threads int) *Shortlist {
	return &Shortlist{top: min(top, math.MaxInt32/8), threads: threads, known: known, bar: math.Inf(1)}
}

// Add offers a candidate.
func (s *Shortlist) Add(ctx context.Context, c Candidate) error {
	if c.Key >= s.bar {
		return nil
	}
	s.held = append(s.held, c)
	// A sift reads the known documents too, so it waits for as many new ones.
	if len(s.held)-s.kept < max(4096, 2*s.top, len(s.known)) {
		return nil
	}
	// The spare half replaces those that turn out to repeat a later, better one.
	return s.sift(ctx, 2*s.top)
}

// Best returns the candidates, the best first and equals in their stream's order.
func (s *Shortlist) Best(ctx context.Context) ([]Candidate, error) {
	err := s.sift(ctx, s.top)
	return s.held, err
}

// sift keeps the best so many that are no copies. It looks for copies among
// no more of the best than it needs.
func (s *Shortlist) sift(ctx context.Context, keep int) error {
	slices.SortStableFunc(s.held, func(a, b Candidate) int { return cmp.Compare(a.Key, b.Key) })
	for n := 2*keep + len(s.known); ; n *= 4 {
		fresh, err := s.withoutCopies(ctx, s.held[:min(n, len(s.held))])
		if err != nil {
			return err
		}
		if len(fresh) >= keep {
			fresh = fresh[:keep]
			s.bar = fresh[keep-1].Key
		} else if n < len(s.held) {
			continue
		}
		s.held, s.kept = fresh, len(fresh)
		return nil
	}
}

func (s *Shortlist) withoutCopies(ctx context.Context, candidates []Candidate) ([]Candidate, error) {
	docs := make([]document.Document, len(candidates))
	for i, c := range candidates {
		docs[i] = c.Document
	}
	found, err := copies.Find(ctx, docs, s.known, nearCopy, s.threads)
	if err != nil {
		return nil, err
	}
	repeats := make([]bool, len(docs))
	for _, c := range slices.Concat(found.Duplicates, found.InOther) {
		repeats[c.Doc] = true
	}
	var fresh []Candidate
	for i, c := range candidates {
		if !repeats[i] {
			fresh = append(fresh, c)
		}
	}
	return fresh, nil
}
