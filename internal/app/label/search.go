package label

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/internal/base/output"
)

const mostHits = 50

// A query finds the items that have all its words, or parts of words, in their
// text or id, whatever the case.
type query struct {
	Words string `json:"words"`
	// Among is "open", "labelled", "skipped", "class" for those of Class, or "" for all.
	Among string `json:"among"`
	Class string `json:"class"`
}

type findings struct {
	Total int   `json:"total"`
	Hits  []hit `json:"hits"`
}

type hit struct {
	Number  int    `json:"number"`
	ID      string `json:"id"`
	Label   string `json:"label"`
	Skipped bool   `json:"skipped"`
	Excerpt string `json:"excerpt"`
}

// among returns the items that a query looks at.
func (s *Session) among(q query) (hits []hit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, it := range s.pile.items {
		h := hit{Number: it.number, ID: it.doc.ID, Label: s.labelOf(it)}
		h.Skipped = h.Label == "" && !it.open()
		switch {
		case q.Among == "", q.Among == "open" && it.open(), q.Among == "skipped" && h.Skipped,
			q.Among == "labelled" && h.Label != "", q.Among == "class" && h.Label == q.Class:
			hits = append(hits, h)
		}
	}
	return hits
}

// search reads the texts without the lock, since they never change.
func (s *Session) search(ctx context.Context, q query) findings {
	found, words := findings{Hits: []hit{}}, strings.Fields(fold(q.Words))
	for _, h := range s.among(q) {
		if ctx.Err() != nil {
			break // The user has typed on.
		}
		text, at := s.pile.items[h.Number].doc.Text, 0
		if len(words) > 0 {
			folded, id := fold(text), fold(h.ID)
			if slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(folded, w) && !strings.Contains(id, w) }) {
				continue
			}
			at = strings.Index(folded, words[0])
		}
		found.Total++
		if len(found.Hits) < mostHits {
			h.Excerpt = excerptAt(text, at)
			found.Hits = append(found.Hits, h)
		}
	}
	return found
}

func fold(text string) string { return norm.NFC.String(strings.ToLower(text)) }

// excerptAt returns a line of text from a little before an offset, which folding
// may have shifted.
func excerptAt(text string, at int) string {
	const before, width = 40, 160
	start, lead := max(0, min(at, len(text))-before), ""
	if start > 0 {
		lead = "…"
	}
	return lead + output.Excerpt(strings.ToValidUTF8(head(text[start:], opening), ""), width)
}
