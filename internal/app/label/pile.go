package label

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/labellog"
)

// An item is one text of the pile, however many documents have it.
type item struct {
	number int
	doc    corpora.Document // the first of them, with no labels
	// given are its labels in the data that was labelled beforehand, by the names
	// that they have there. An answer overrules them.
	given  []string
	answer *labellog.Answer
	files  []*file
}

// open reports whether the item is still to be asked about.
func (it *item) open() bool { return it.answer == nil && len(it.given) == 0 }

// A pile is all that there is to label, with all that has been answered. Items are
// known by their text, so it does not matter if the data is renamed, reordered,
// added to or filed away between sessions.
type pile struct {
	items  []*item
	byText map[string]*item
	// shuffled is a random order of the items. Each one's place follows from its
	// text, so those that stay keep their order when others come or go.
	shuffled []*item
}

// keyOf returns a text as it comes back from the file of answers.
func keyOf(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// add returns the item of a document.
func (p *pile) add(doc corpora.Document) *item {
	doc.Text, doc.Labels = keyOf(doc.Text), nil
	it := p.byText[doc.Text]
	if it == nil {
		it = &item{number: len(p.items), doc: doc}
		p.byText[doc.Text], p.items = it, append(p.items, it)
	}
	return it
}

func (p *pile) shuffle(seed uint64) {
	places := make([]uint64, len(p.items))
	for i, it := range p.items {
		sum := sha256.Sum256(append(binary.LittleEndian.AppendUint64(nil, seed), it.doc.Text...))
		places[i] = binary.LittleEndian.Uint64(sum[:])
	}
	p.shuffled = slices.SortedFunc(slices.Values(p.items), func(a, b *item) int { return cmp.Compare(places[a.number], places[b.number]) })
}

// sample returns the random order up to its first open item. That is a uniform
// sample of the pile, whatever else was picked and why: a hard item is in it
// just when chance would have picked it anyway.
func (p *pile) sample() []*item {
	if first := slices.IndexFunc(p.shuffled, (*item).open); first >= 0 {
		return p.shuffled[:first]
	}
	return p.shuffled
}

func documentOf(e labellog.Entry) corpora.Document {
	doc := corpora.Document{ID: e.ID, Key: e.ID, Text: e.Text}
	for _, f := range e.Fields {
		doc.Fields = append(doc.Fields, corpora.Field(f))
	}
	return doc
}

func entryOf(doc corpora.Document, label string) labellog.Entry {
	e := labellog.Entry{ID: doc.ID, Label: label, Skip: label == "", Text: doc.Text}
	for _, f := range doc.Fields {
		e.Fields = append(e.Fields, labellog.Field(f))
	}
	return e
}
