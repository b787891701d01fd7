package table

import (
	"errors"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/document"
)

// ErrNoLabel is corpora.ErrNoLabel.
var ErrNoLabel = errors.New("the row has no label or target")

// missingMarks are what pandas, databases, Hive and spreadsheets write for no value, or
// for a formula that gave none.
var missingMarks = []string{
	"NaN", "-NaN", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN", "<NA>", "NULL", `\N`, "N/A", "(null)", "[NULL]", "<null>",
	"#N/A", "#N/A N/A", "#NA", "#NV", "#N/D", "#N/B", "#NULL!", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!",
}

func isMissing(label string) bool {
	return slices.ContainsFunc(missingMarks, func(mark string) bool { return strings.EqualFold(label, mark) })
}

// A pending is the outcome of a row whose label or target can be read in two
// ways, between which later rows may decide.
type pending struct {
	// decided becomes true once they have.
	decided *bool
	// settle finishes the row by what is known.
	settle func(d document.Document) (document.Document, error)
}

func (*pending) Error() string { return "the row depends on those after it" }

// mostHeld bounds the bytes of the rows that wait behind a pending one.
const mostHeld = 64 << 20

// A result is a row that has been read, or its fault.
type result struct {
	doc       document.Document
	row, line int
	fault     error
}

// A backlog keeps rows in their order while one of them is pending.
type backlog struct {
	held []result
	size int
}

func (b *backlog) add(r result) {
	b.held, b.size = append(b.held, r), b.size+r.size()
}

func (r result) size() int {
	size := 256 + len(r.doc.Text) + 16*len(r.doc.Vector)
	for _, f := range r.doc.Fields {
		size += 32 + len(f.Text)
	}
	return size
}

// release passes on the rows that need wait no longer, which at the end is all.
func (b *backlog) release(end bool, pass func(result) error) error {
	for len(b.held) > 0 {
		r := b.held[0]
		if p, ok := errors.AsType[*pending](r.fault); ok {
			if !*p.decided && !end && b.size <= mostHeld {
				break
			}
			r.doc, r.fault = p.settle(r.doc)
		}
		b.held[0], b.held, b.size = result{}, b.held[1:], b.size-r.size()
		if err := pass(r); err != nil {
			return err
		}
	}
	return nil
}
