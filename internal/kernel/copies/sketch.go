package copies

import (
	"slices"

	"github.com/doccls/doccls/internal/document"
)

// MostPrints is the size of the largest sketch. It takes one new document in
// 86,000 for a known one.
const MostPrints = 50_000

// A Sketch remembers documents by 32 bits of their fingerprints. Of too many it
// keeps the least prints, which are a fair sample. The zero Sketch has no documents.
type Sketch struct {
	// Prints ascend and are distinct, once the sketch is trimmed.
	Prints []uint32
	// Partial says that greater prints than the last were left out.
	Partial bool
}

func printOf(fingerprint uint64) uint32 { return uint32(fingerprint >> 32) }

// Add remembers a document by its [Fingerprint].
func (s *Sketch) Add(fingerprint uint64) { s.Merge(Sketch{Prints: []uint32{printOf(fingerprint)}}) }

// Merge adds the documents of another sketch that was filled by Add.
func (s *Sketch) Merge(other Sketch) {
	s.Prints, s.Partial = append(s.Prints, other.Prints...), s.Partial || other.Partial
	if len(s.Prints) > 2*MostPrints {
		*s = s.Trimmed(MostPrints)
	}
}

// Trimmed returns the sketch with at most so many prints, ready for Holds.
func (s Sketch) Trimmed(most int) Sketch {
	prints := slices.Clone(s.Prints)
	slices.Sort(prints)
	prints = slices.Compact(prints)
	return Sketch{prints[:min(most, len(prints))], s.Partial || len(prints) > most}
}

// Holds reports whether a document is one of the sketch's, and whether the sketch can tell.
func (s Sketch) Holds(doc *document.Document) (holds, tells bool) {
	if len(s.Prints) == 0 {
		return false, false
	}
	at, holds := slices.BinarySearch(s.Prints, printOf(Fingerprint(doc)))
	return holds, !s.Partial || at < len(s.Prints)
}
