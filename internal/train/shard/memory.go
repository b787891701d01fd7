package shard

import (
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/ngram"
)

// entries estimates how many n-grams and coordinates the documents hold.
func entries(c *plan.Census, form *expr.Form) (n int64) {
	for _, leaf := range form.Leaves {
		switch leaf := leaf.(type) {
		case expr.Linear:
			n += c.Components
		case expr.Embedding:
			n += c.Embedded
		case expr.Grams:
			symbols := c.Bytes
			if leaf.Field != "" {
				symbols = c.FieldBytes
			}
			if leaf.Spec.Unit == ngram.Words {
				symbols /= 5
			}
			if leaf.Spec.Revcomp {
				symbols *= 2
			}
			n += symbols * int64(max(1, len(leaf.Masks))) * int64(leaf.Spec.Max-leaf.Spec.Min+1)
		}
	}
	return n
}

// Need estimates the most memory that training takes with the documents held in
// it. It errs high: an entry costs its place in the index and, for the one in
// ten or so that is a new feature, the weights of two fits.
func Need(c *plan.Census, p plan.Plan) int64 {
	machines := int64(c.Machines())
	entry := 24 + min(machines, 64)
	if !p.Compression.Lossy {
		// An exact model also holds every n-gram that was seen once.
		entry += 40 + machines
	}
	return 2*c.Held() + entry*entries(c, p.Form) + 12*min(machines, 64)*int64(c.Documents)
}

// buffer returns the size of a step's buffer. Larger ones gain little.
func buffer(memory int64) int { return int(min(max(memory/32, 4<<10), 32<<20)) }

// mostFeatures returns how many features fit in memory, each with its
// statistics, its weights, and its share of the model while that is packed.
func mostFeatures(memory int64, machines int, lossy bool) int {
	each := 80 + 4*machines + 3*machines
	if !lossy {
		each = 80 + 4*machines + 16*machines
	}
	if machines > 1 {
		each += 4 * (-machines & 7) // unused lanes
	}
	return int(min(memory/8*5/int64(each), 1<<30))
}
