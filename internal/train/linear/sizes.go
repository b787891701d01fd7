package linear

import (
	"context"

	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/feature/incidence"
	"github.com/doccls/doccls/internal/kernel/expr"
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
		input := base.Reads()
		if input.Numeric {
			continue
		}
		source := keyOf(expr.Leaf{Spec: input.Spec}, 1).source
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
