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
	for field, base := range expr.StringKernels(kernel) {
		source := expr.SourceOf(base.Cuts())
		n, err := c.symbols(ctx, field, source)
		if err != nil {
			return sizes, err
		}
		if source.Chars {
			sizes.Chars = max(sizes.Chars, n)
		} else {
			sizes.Words = max(sizes.Words, n)
		}
	}
	return sizes, nil
}

// symbols returns the number of distinct symbols in a field.
func (c *Corpus) symbols(ctx context.Context, field string, source grams.Source) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, t := range c.tables {
		if key.field == field && key.source == source && key.row == nil {
			return t.Symbols, nil
		}
	}
	return incidence.Symbols(ctx, c.texts(field), source, c.threads)
}
