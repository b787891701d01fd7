package corpora

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/doccls/doccls/corpora/internal/charset"
	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/corpora/internal/table"
	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document/archive"
)

// A pass is one loop over a stream: its settings, and the way to its consumer.
// Only the consumer's goroutine may emit, skip or warn.
type pass struct {
	Reader // with defaults filled in
	depth  int
	// undated leaves folders of years and months out of labels.
	undated bool
	names   bool
	ocr     string
	files   *source.Opener
	tables  *table.Reader
	warn    source.Warn

	yield                 func(Document, error) bool
	documents, unlabelled int // of the present path
}

// errStopped unwinds a pass once the consumer has left.
var errStopped = errors.New("the consumer stopped")

func (r Reader) newPass() (*pass, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	r.Threads, r.Whole = parallel.Threads(r.Threads), r.Whole && r.Unlabelled
	given, expected := cmp.Or(r.Schema, &Schema{}), cmp.Or(r.Expected, &Expected{})
	limits := source.Limits{
		MaxText: min(cmp.Or(r.MaxText, source.DefaultMaxText), 1<<40), MaxUnpacked: r.MaxUnpacked,
		MaxDepth: cmp.Or(r.MaxDepth, source.DefaultMaxDepth),
	}
	depth := cmp.Or(given.Depth, expected.Depth, 1)
	warn := warnOnce(r.Listener)
	var filing *source.Filing
	if !r.Unlabelled {
		filing = &source.Filing{Warn: warn, TrustFiled: r.TrustFiled}
	}
	return &pass{
		Reader: r, depth: depth, undated: depth > 1 && !archive.HasDates(expected.Classes),
		names: given.Names || expected.Names, ocr: cmp.Or(expected.OCR, given.OCR), warn: warn,
		files: &source.Opener{
			Limits: limits, Encoding: charset.Named(r.Encoding), Lines: r.Lines, Recognize: recognizer(r.Formats), Exclude: r.Exclude.match,
			Filing: filing,
		},
		tables: table.NewReader(table.Options{
			Schema: *given, Expected: (*table.Expected)(r.Expected), Limits: limits,
			Unlabelled: r.Unlabelled, SkipBadRows: r.SkipBadRows, Cells: r.Cells, Columns: r.Columns, Records: r.Copy != nil,
		}),
	}, nil
}

func (r Reader) stream(read func(*pass) error) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		p, err := r.newPass()
		if err == nil {
			p.yield = yield
			err = read(p)
		}
		if err != nil && !errors.Is(err, errStopped) {
			yield(Document{}, err)
		}
	}
}

// finish ends the reading of a path that the caller named, and puts its name on any error.
func (p *pass) finish(name string, err error) error {
	switch {
	case err != nil, p.documents > 0, p.Unlabelled:
	case p.unlabelled > 0:
		err = errors.New("no row has a label or a target")
	default:
		err = errors.New("no documents")
	}
	if p.documents, p.unlabelled = 0, 0; err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// emit yields a document, or the cause for which it is skipped. Formats that
// were stopped are no fault of the file, and end the stream.
func (p *pass) emit(d Document, cause error) error {
	if cause == nil || errors.Is(cause, ErrNoLabel) {
		cause = cmp.Or(cause, p.tables.Conform(&d))
		if cause != nil && !errors.Is(cause, ErrNoLabel) && !p.Unlabelled && !p.SkipBadRows {
			return fmt.Errorf("%s: %w", d.Key, cause)
		}
	}
	switch {
	case cause == nil:
		p.documents++
	case errors.Is(cause, ErrFiled):
		p.documents++ // A folder of guesses is no fault beside other data.
		cause = &SkipError{ID: d.ID, Err: cause}
	case errors.Is(cause, errStopped), errors.Is(cause, context.Canceled):
		return cause
	case errors.Is(cause, ErrNoLabel):
		p.unlabelled++
		cause = &SkipError{ID: d.ID, Err: cause}
	default:
		d, cause = Document{ID: d.ID, Record: d.Record}, &SkipError{ID: d.ID, Err: atomicfile.Cause(cause)}
	}
	if !p.yield(d, cause) {
		return errStopped
	}
	return nil
}

// skip reports err, if there is one, as the reason why id was not read.
func (p *pass) skip(id string, err error) error {
	if err == nil {
		return nil
	}
	return p.emit(Document{ID: id}, err)
}

// unreadable deals with a named path that cannot be read at all: one input
// among many to be classified, but a whole data set to learn from.
func (p *pass) unreadable(id string, err error) error {
	if p.Unlabelled {
		return p.skip(id, err)
	}
	return atomicfile.Cause(err)
}
