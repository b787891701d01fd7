package label

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
)

// A query finds the items that have all its words, or parts of words, in their
// text, fields or own name, whatever the case. A whole id finds its item too.
type query struct {
	Words string `json:"words"`
	// Among is "open", "labelled", "skipped", "class" for those of Class, or "" for all.
	Among string `json:"among"`
	Class string `json:"class"`
	// Most is how many hits to describe.
	Most int `json:"most"`
}

type findings struct {
	Total int   `json:"total"`
	Hits  []hit `json:"hits"`
	// Round has the numbers of the hits to go through one by one: all that were asked
	// for by their kind, and otherwise the open ones.
	Round []int `json:"round"`
}

type hit struct {
	Number  int    `json:"number"`
	ID      string `json:"id"`
	Label   string `json:"label"`
	Skipped bool   `json:"skipped"`
	Excerpt string `json:"excerpt"`
	open    bool
}

// among returns the items that a query looks at.
func (s *session) among(q query) (hits []hit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, it := range s.pile.items {
		h := hit{Number: it.number, ID: it.doc.ID, Label: s.labelOf(it), open: it.open()}
		h.Skipped = h.Label == "" && !h.open
		switch {
		case q.Among == "", q.Among == "open" && h.open, q.Among == "skipped" && h.Skipped,
			q.Among == "labelled" && h.Label != "", q.Among == "class" && h.Label == q.Class:
			hits = append(hits, h)
		}
	}
	return hits
}

// search reads the documents without the lock, since they never change.
func (s *session) search(ctx context.Context, q query) findings {
	found, words := findings{Hits: []hit{}, Round: []int{}}, strings.Fields(fold(q.Words))
	for _, h := range s.among(q) {
		if ctx.Err() != nil {
			break // The user has typed on.
		}
		doc := s.pile.items[h.Number].doc
		where, at, ok := match(doc, words)
		if !ok && q.Words != doc.ID {
			continue
		}
		found.Total++
		if h.open || q.Among != "" {
			found.Round = append(found.Round, h.Number)
		}
		if len(found.Hits) < q.Most {
			if h.Excerpt = excerptAt(where.Text, at); where.Name != "" {
				h.Excerpt = where.Name + ": " + h.Excerpt + " · " + output.Excerpt(doc.Text, 80)
			}
			found.Hits = append(found.Hits, h)
		}
	}
	return found
}

// numbered matches the id of a row or a line, which only says where the data lies.
var numbered = regexp.MustCompile(`:\d+$`)

// match reports whether a document has all the words. The part that it returns, a field
// or the nameless text, has the first word at an offset unless only the name has it.
func match(doc corpora.Document, words []string) (where corpora.Field, at int, ok bool) {
	where = corpora.Field{Text: doc.Text}
	if len(words) == 0 {
		return where, 0, true
	}
	parts, folded := []corpora.Field{where}, []string{fold(doc.Text)}
	for _, f := range doc.Fields {
		if f.Text != doc.Text {
			parts, folded = append(parts, f), append(folded, fold(f.Text))
		}
	}
	if !numbered.MatchString(doc.ID) {
		folded = append(folded, fold(path.Base(doc.Key)))
	}
	for n, word := range words {
		i := slices.IndexFunc(folded, func(text string) bool { return strings.Contains(text, word) })
		if i < 0 {
			return where, at, false
		} else if n == 0 && i < len(parts) {
			where, at = parts[i], strings.Index(folded[i], word)
		}
	}
	return where, at, true
}

func fold(text string) string { return norm.NFC.String(strings.ToLower(text)) }

// excerptAt returns a line of text from a little before an offset, which folding
// may have shifted.
func excerptAt(text string, at int) string {
	const before, width = 40, 160
	start, lead := max(0, min(at, len(text))-before), ""
	if start > 0 {
		lead = "…"
		start += 1 + strings.IndexByte(text[start:start+before], ' ') // Where it can, it begins with a word.
	}
	return lead + output.Excerpt(strings.ToValidUTF8(output.Head(text[start:], opening), ""), width)
}
