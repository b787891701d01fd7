package fitted

import (
	"fmt"

	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/parallel"
)

// The limits that hold unless the caller sets others.
const (
	DefaultMemory = 1 << 30
	DefaultSteps  = 1e12
)

// Limits bound quadratic work. A zero field takes its default.
type Limits struct {
	Threads int
	// Memory is in bytes.
	Memory int64
	// Steps counts inner-loop iterations, of which a core does about one a nanosecond.
	Steps float64
}

// Resolved returns l with its defaults filled in.
func (l Limits) Resolved() Limits {
	l.Threads = parallel.Threads(l.Threads)
	if l.Memory <= 0 {
		l.Memory = DefaultMemory
	}
	if !(l.Steps > 0) {
		l.Steps = DefaultSteps
	}
	return l
}

// Afford returns an error if the work, which what names, needs more bytes or
// steps than allowed. instead says how else to reach the goal.
func (l Limits) Afford(what string, bytes, steps float64, instead string) error {
	l = l.Resolved()
	switch {
	case bytes > float64(l.Memory):
		return setting.Errorf("%s needs about %v of memory, over the limit of %v; %s, or raise %v",
			what, size(bytes), size(float64(l.Memory)), instead, setting.Memory)
	case steps > l.Steps:
		return setting.Errorf("%s takes about %.1e steps (%s on one core), over the limit of %.1e; %s, or raise %v",
			what, steps, duration(steps), l.Steps, instead, setting.MaxSteps)
	}
	return nil
}

func size(bytes float64) string { return output.Size(int64(min(bytes, 1<<62))) }

// duration gives the time that so many steps take, at a step a nanosecond.
func duration(steps float64) string {
	const minute, hour, day = 60, 3600, 86400
	switch seconds := steps / 1e9; {
	case seconds < 2:
		return "a second or two"
	case seconds < 2*minute:
		return fmt.Sprintf("roughly %.0f seconds", seconds)
	case seconds < 2*hour:
		return fmt.Sprintf("roughly %.0f minutes", seconds/minute)
	case seconds < 2*day:
		return fmt.Sprintf("roughly %.0f hours", seconds/hour)
	default:
		return fmt.Sprintf("roughly %.0f days", seconds/day)
	}
}

// afford returns an error if comparing a text of so many symbols with others
// of so many in all takes too many steps.
func (b *pairwiseBase) afford(symbols, others int) error {
	steps := b.Steps(float64(symbols), float64(others))
	if steps <= b.maxSteps {
		return nil
	}
	return Limits{Steps: b.maxSteps}.Afford(fmt.Sprintf("%v on a text of %d symbols", b.node, symbols), 0, steps,
		"shorten the text, use words(...) or chars(...), whose cost is linear")
}

const (
	// featureBytes is what a document's feature takes at the peak: in its
	// vector, and in the index that is being built.
	featureBytes = 40
	symbolBytes  = 16
	// pairSteps is the cost of one entry of a row from an index.
	pairSteps = 24
)

// An Estimate is the size of a list of documents in a kernel's eyes.
type Estimate struct {
	// Bytes is the memory that indexing them takes.
	Bytes   float64
	kernel  *Kernel
	n       float64
	symbols []float64 // by pairwise base
}

// Estimate measures a few of the documents and scales up by length.
func (k *Kernel) Estimate(docs []document.Document) Estimate {
	e := Estimate{kernel: k, n: float64(len(docs))}
	for _, b := range k.sparse {
		if b.row != nil {
			var room []document.Component
			for i := range docs {
				e.Bytes += featureBytes * float64(len(b.row.Coordinates(&docs[i], b.field, &room)))
			}
			continue
		}
		e.Bytes += featureBytes * extrapolate(docs, b.field, func(text string) int { return len(b.count(text).Hashes) })
	}
	for _, b := range k.pairwise {
		symbols := extrapolate(docs, b.field, func(text string) int { return len(b.Symbols(text)) })
		e.Bytes, e.symbols = e.Bytes+symbolBytes*symbols, append(e.symbols, symbols)
	}
	return e
}

// extrapolate estimates the sum of measure over the documents, from the
// openings of those that lie at even intervals through all their text.
func extrapolate(docs []document.Document, field string, measure func(text string) int) float64 {
	const samples, opening = 48, 32 << 10
	var total, seen, taken, rates float64
	for _, d := range docs {
		total += float64(len(feature.Text(&d, field)))
	}
	for _, d := range docs {
		text := feature.Text(&d, field)
		seen += float64(len(text))
		if hits := float64(int(seen*samples/max(total, 1))) - taken; hits > 0 {
			text = text[:min(len(text), opening)]
			taken, rates = taken+hits, rates+hits*float64(measure(text))/float64(len(text))
		}
	}
	return total * rates / max(taken, 1)
}

// Against returns the steps for the values between two lists.
func (e Estimate) Against(other Estimate) float64 {
	steps := e.n * other.n * pairSteps * float64(len(e.kernel.sparse))
	for i, b := range e.kernel.pairwise {
		steps += b.Steps(e.symbols[i], other.symbols[i])
	}
	return steps
}

// Within returns the steps for the values within one list.
func (e Estimate) Within() float64 { return e.Against(e) / 2 }

// Instead says how to make work with this kernel smaller.
func (e Estimate) Instead() string {
	switch {
	case len(e.kernel.pairwise) > 0:
		return "use fewer or shorter documents, or words(...) or chars(...), whose rows come from an index"
	case len(e.kernel.sparse) == 0:
		return "use fewer inputs"
	}
	return "use fewer documents"
}
