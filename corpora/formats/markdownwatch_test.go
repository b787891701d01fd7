package formats

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
)

// A countdown is a context that ends after so many looks at it.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

// Each text has n marks that cost n steps apiece. The last needs more looks than
// it has marks, so it can only be stopped while they are being matched.
func TestMarkdownOfUnmatchedMarksCanBeStoppedAtEach(t *testing.T) {
	const n = 500
	for _, c := range []struct {
		mark  string
		looks int
	}{
		{"[a](", n}, {"[a](<b", n}, {"![[]()", n}, {"a <!--", n}, {"a <?", n}, {"|", n},
		{"> ", n}, {"- ", n}, {"[a]: b\n", 2 * n}, {"*a_ ", 10 * n},
	} {
		source := []byte(strings.Repeat(c.mark, n) + "a")
		err := convertMarkdown(&countdown{t.Context(), c.looks - 1}, source, io.Discard)
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%q: %v", c.mark, err)
		}
	}
}
