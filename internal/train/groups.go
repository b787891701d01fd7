package train

import (
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/kernel/copies"
)

// Group makes every split keep the documents of one key on one side, as it does
// copies. An empty key is no group. It returns the number of groups, and must come
// before any split.
func (d *Dataset) Group(keys []string) (groups int) {
	d.keys = keys
	first := d.groups()
	for doc := range first {
		groups += simd.One[int](first[doc] == doc)
	}
	d.originals = func() []int { return first }
	return groups
}

// GroupBy is Group with the keys in a field. With "" it does nothing.
func (d *Dataset) GroupBy(field string) error {
	if field == "" {
		return nil
	}
	keys := make([]string, len(d.docs))
	for i := range d.docs {
		key, _ := d.docs[i].Field(field)
		keys[i] = strings.TrimSpace(key)
	}
	if slices.Max(keys) == "" {
		return setting.Errorf("no document has a value for %q; check %v", field, setting.GroupColumn)
	}
	d.Group(keys)
	return nil
}

// groups returns the first document of each one's group. A group has the documents
// of one key, their exact copies, and near copies and quotations.
//
// Near ones join only while the group stays a small part of its class. Letters from
// one form are near copies too, and new ones will be as near.
func (d *Dataset) groups() []int {
	f := newForest(len(d.docs))
	holders, prints := map[string]int{}, make(map[uint64]int, len(d.docs))
	texts := make([]string, len(d.docs))
	for doc := range d.docs {
		if !joinAlike(f, prints, d.prints[doc], doc) {
			texts[doc] = d.docs[doc].Text
		}
		if d.keys != nil && d.keys[doc] != "" {
			joinAlike(f, holders, d.keys[doc], doc)
		}
	}
	counts := d.Counts(d.All())
	room := func(doc int) int {
		size := len(d.docs)
		for _, c := range d.Targets.Of[doc] {
			size = min(size, counts[c])
		}
		return min(size/2, max(2, size/4), copies.MostLinked)
	}
	for _, link := range copies.Links(texts, d.threads) {
		if f.size[f.root(link.A)]+f.size[f.root(link.B)] <= min(room(link.A), room(link.B)) {
			f.join(link.A, link.B)
		}
	}
	for doc := range f.earlier {
		f.earlier[doc] = f.root(doc)
	}
	return f.earlier
}

// joinAlike joins a document to the first that had its key, and reports whether there was one.
func joinAlike[K comparable](f forest, first map[K]int, key K, doc int) bool {
	other, seen := first[key]
	if seen {
		f.join(other, doc)
	} else {
		first[key] = doc
	}
	return seen
}

// In a forest, each document points at an earlier one of its group, and the first
// at itself. That one has the group's size.
type forest struct{ earlier, size []int }

func newForest(docs int) forest {
	f := forest{make([]int, docs), slices.Repeat([]int{1}, docs)}
	for doc := range docs {
		f.earlier[doc] = doc
	}
	return f
}

func (f forest) root(doc int) int {
	for f.earlier[doc] != doc {
		f.earlier[doc] = f.earlier[f.earlier[doc]]
		doc = f.earlier[doc]
	}
	return doc
}

func (f forest) join(a, b int) {
	a, b = f.root(a), f.root(b)
	if a != b {
		f.earlier[max(a, b)], f.size[min(a, b)] = min(a, b), f.size[a]+f.size[b]
	}
}
