package linear

import (
	"context"

	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/feature/incidence"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/ngram"
)

// Sizes returns how many distinct words, characters and coordinates the kernel
// meets in the corpus. What has been indexed is not counted again.
func (c *Corpus) Sizes(ctx context.Context, kernel expr.Node) (expr.Sizes, error) {
	var sizes expr.Sizes
	for _, doc := range c.docs {
		if n := len(doc.Vector); n > 0 {
			sizes.Coordinates = max(sizes.Coordinates, doc.Vector[n-1].Index)
		}
	}
	for field, base := range expr.Bases(kernel) {
		source := grams.Source{Chars: true}
		if form, ok := expr.Explicit(base); ok {
			if form.Leaves[0].Numeric {
				continue
			}
			source = keyOf(form.Leaves[0], 1).source
		} else if s, ok := base.(expr.Subsequence); ok {
			source.Chars = s.Unit == ngram.Chars
		}
		n, ok := c.symbols(field, source)
		if !ok {
			var err error
			if n, err = incidence.Symbols(ctx, c.texts(field), source, c.threads); err != nil {
				return sizes, err
			}
		}
		if source.Chars {
			sizes.Chars = max(sizes.Chars, n)
		} else {
			sizes.Words = max(sizes.Words, n)
		}
	}
	return sizes, nil
}

func (c *Corpus) symbols(field string, source grams.Source) (int, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, t := range c.tables {
		if key.field == field && key.source == source && key.order > 0 {
			return t.Symbols, true
		}
	}
	return 0, false
}
