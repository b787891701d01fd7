package label

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/document/labellog"
)

// An item is one document of the pile, with its exact copies.
type item struct {
	number int
	doc    corpora.Document // the first of them, with no labels
	copies int
	given  []*given
	answer *labellog.Answer
	files  []*file
}

// open reports whether the item is still to be asked about. One that was labelled
// beforehand is, if it has a file to move: none moves without an answer.
func (it *item) open() bool {
	return it.answer == nil && (len(it.given) == 0 || slices.ContainsFunc(it.files, func(f *file) bool { return f.class == "" }))
}

// A given document was labelled beforehand, and its classes have the names that they
// had then. It may be among the items too, where an answer overrules it.
type given struct {
	corpora.Document
	items []*item
}

func (g *given) overruled() bool {
	return slices.ContainsFunc(g.items, func(it *item) bool { return it.answer != nil })
}

// A pile is all that there is to label, with all that has been answered. Items are
// known by their text and fields, so it does not matter if the data is renamed,
// reordered, added to or filed away between sessions.
type pile struct {
	items  []*item
	byKey  map[labellog.Key]*item
	byText map[string][]*item
	// shuffled is a random order of the items. Each one's place follows from its
	// text, so those that stay keep their order when others come or go.
	shuffled []*item
}

// stored returns a document as it comes back from the file of answers.
func stored(doc corpora.Document) corpora.Document {
	valid := func(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
	doc.Text, doc.Labels, doc.Fields = valid(doc.Text), nil, slices.Clone(doc.Fields)
	for i, f := range doc.Fields {
		doc.Fields[i] = corpora.Field{Name: valid(f.Name), Text: valid(f.Text)}
	}
	return doc
}

func keyOf(doc corpora.Document) labellog.Key {
	e := entryOf(doc, "")
	e.Apart = true
	return e.Key()
}

// add returns the item of a document.
func (p *pile) add(doc corpora.Document) *item {
	doc = stored(doc)
	key := keyOf(doc)
	if it := p.byKey[key]; it != nil {
		it.copies++
		return it
	}
	p.byKey[key] = p.push(doc)
	return p.byKey[key]
}

func (p *pile) push(doc corpora.Document) *item {
	it := &item{number: len(p.items), doc: doc}
	p.byText[doc.Text], p.items = append(p.byText[doc.Text], it), append(p.items, it)
	return it
}

// find returns the items that a document from elsewhere stands for. Failing an exact
// copy, those have its text, and either its id or no field that says otherwise, since a
// table may gain, lose or update columns.
func (p *pile) find(doc corpora.Document) []*item {
	doc = stored(doc)
	if it := p.byKey[keyOf(doc)]; it != nil {
		return []*item{it}
	}
	return slices.DeleteFunc(slices.Clone(p.byText[doc.Text]), func(it *item) bool {
		return it.doc.ID != doc.ID && slices.ContainsFunc(doc.Fields, func(f corpora.Field) bool {
			text, has := it.doc.Field(f.Name)
			return has && text != f.Text
		})
	})
}

// resume gives each answer its item, and returns those. Exact copies choose first.
func (p *pile) resume(answers []*labellog.Answer) []*item {
	items := make([]*item, len(answers))
	give := func(i int, it *item) {
		if items[i] == nil && it != nil && it.answer == nil {
			items[i], it.answer = it, answers[i]
		}
	}
	for i, a := range answers {
		give(i, p.byKey[keyOf(documentOf(a.Entry))])
	}
	for i, a := range answers {
		doc := documentOf(a.Entry)
		for _, it := range p.find(doc) {
			give(i, it)
		}
		if items[i] == nil { // It is no longer in the data.
			give(i, p.push(doc))
		}
	}
	return items
}

func (p *pile) shuffle(seed uint64) {
	places := make([]uint64, len(p.items))
	for text, items := range p.byText {
		for i, it := range items {
			sum := sha256.Sum256(append(binary.LittleEndian.AppendUint64(nil, seed^uint64(i)<<32), text...))
			places[it.number] = binary.LittleEndian.Uint64(sum[:])
		}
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
	doc := corpora.Document{ID: e.ID, Key: filepath.Base(e.ID), Text: e.Text}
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
