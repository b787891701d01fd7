package serve

import (
	"context"
	"net/http"
	"unicode/utf8"

	"golang.org/x/sync/semaphore"

	"github.com/doccls/doccls/internal/base/bytesize"
)

// Of MaxMemory, a quarter is for bodies and answers, a quarter for reading and half
// for scoring. A request takes its shares in that order, so none waits for another
// in a circle. These are the bytes that each step may need for a byte of input.
const (
	readingCost = 4
	// unpackingCost is for a body that is no text, and holds up to mostUnpacked of it.
	unpackingCost, mostUnpacked = 100, 96 << 20
	scoringCost                 = 64
	explainingCost              = 500
)

// A budget is memory that work waits for, in the order of arrival.
type budget struct {
	*semaphore.Weighted
	size int64
}

func newBudget(size bytesize.Size) budget {
	return budget{semaphore.NewWeighted(int64(size)), int64(size)}
}

// reserve waits until so many bytes are free. What needs more than all runs alone,
// and what needs no more than a light request does not wait.
func (b budget) reserve(ctx context.Context, bytes int64) (release func(), err error) {
	if bytes <= scoringCost*smallBody {
		return func() {}, nil
	}
	bytes = min(bytes, b.size)
	return func() { b.Release(bytes) }, b.Acquire(ctx, bytes)
}

// costOfReading is the memory in which a body becomes documents.
func costOfReading(body []byte) int64 {
	size := int64(len(body))
	if size <= smallBody/2 || utf8.Valid(body) {
		return readingCost * size
	}
	return readingCost*size + min(unpackingCost*size, mostUnpacked)
}

// reserveScoring waits for the memory to score a text of this size. Explicit
// weights score a text of any size in parts, and support vectors need it whole.
func (c *capacity) reserveScoring(ctx context.Context, model *servedModel, id string, size int64) (release func(), err error) {
	if model.keepsDocuments && scoringCost*size > c.scoring.size {
		return nil, problemf(http.StatusRequestEntityTooLarge, "%s: more than %s of text for a model with support vectors; "+
			"the server's --max-memory raises the limit", id, bytesize.Size(c.scoring.size/scoringCost))
	}
	return c.scoring.reserve(ctx, scoringCost*size)
}
