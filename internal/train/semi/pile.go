package semi

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature/grams"
)

// Finding neighbours is quadratic, and a teacher holds a score for each document
// and class. So there is a bound on all documents together, on their text, and
// on those scores.
const mostDocuments, mostBytes, mostScores = 20_000, 32 << 20, 8 << 20

// bytesPerByte is about the memory that training takes for a byte of text.
const bytesPerByte = 100

// A pile is a random sample of the distinct unlabelled texts that are not also
// labelled. It does not depend on their order.
type pile struct {
	seed     uint64
	labelled map[uint64]bool
	// room and space are the most documents and bytes.
	room, space int

	drawn []draw
	bytes int
	// full says that documents were left out: those from the ticket bar up.
	full bool
	bar  uint64
	// oversized says that a document was left out for its length.
	oversized bool
}

// A draw is a document with the hash of its text.
type draw struct {
	ticket uint64
	doc    document.Document
}

func newPile(labelled []document.Document, classes int, memory int64, seed uint64) *pile {
	p := &pile{seed: seed, labelled: map[uint64]bool{}, room: min(mostDocuments, mostScores/classes), space: mostBytes}
	if memory > 0 {
		p.space = int(min(mostBytes, memory/bytesPerByte))
	}
	for _, doc := range labelled {
		p.labelled[p.ticket(doc.Text)] = true
		p.room, p.space = p.room-1, p.space-len(doc.Text)
	}
	return p
}

func (p *pile) ticket(text string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(strings.TrimSpace(text))) // It cannot fail.
	return grams.Mix(hash.Sum64() + p.seed)
}

func (p *pile) add(doc document.Document) {
	ticket := p.ticket(doc.Text)
	switch {
	case strings.TrimSpace(doc.Text) == "" || p.labelled[ticket] || p.full && ticket >= p.bar:
		return
	case len(doc.Text) > p.space/4: // It would crowd out the others.
		p.oversized = true
		return
	}
	doc.Labels = nil
	p.drawn, p.bytes = append(p.drawn, draw{ticket, doc}), p.bytes+len(doc.Text)
	if len(p.drawn) > 2*p.room || p.bytes > 2*p.space {
		p.trim()
	}
}

// trim keeps the lowest tickets that fit.
func (p *pile) trim() {
	slices.SortStableFunc(p.drawn, func(a, b draw) int { return cmp.Compare(a.ticket, b.ticket) })
	p.drawn, p.bytes = slices.CompactFunc(p.drawn, func(a, b draw) bool { return a.ticket == b.ticket }), 0
	for i, d := range p.drawn {
		if i >= p.room || p.bytes+len(d.doc.Text) > p.space {
			p.drawn, p.full, p.bar = slices.Delete(p.drawn, i, len(p.drawn)), true, d.ticket
			return
		}
		p.bytes += len(d.doc.Text)
	}
}

func (p *pile) documents() []document.Document {
	p.trim()
	docs := make([]document.Document, len(p.drawn))
	for i, d := range p.drawn {
		docs[i] = d.doc
	}
	return docs
}
