package table

import (
	"cmp"
	"iter"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/internal/document"
)

// Options are those fields of corpora.Reader that bear on rows.
type Options struct {
	Schema   document.Schema
	Expected *Expected
	source.Limits
	Unlabelled, SkipBadRows, Cells bool
	Columns                        []string
	// Records gives each row a Record, as Cells does too.
	Records bool
}

// Expected is corpora.Expected.
type Expected struct {
	document.Schema
	Fields, Classes    []string
	VectorLength       int
	NoText, MultiLabel bool
}

// An Emit takes a document, or with a cause one that is skipped. Its error ends the table.
type Emit func(d document.Document, cause error) error

// A Reader reads the tables of one pass over some data, one at a time.
type Reader struct {
	opts      Options
	want      *wanted
	spellings spellings
}

// NewReader settles the options with what the model expects.
func NewReader(opts Options) *Reader {
	want := newWanted(opts)
	return &Reader{opts, want, spellingsOf(want.expected.Classes)}
}

// Trial returns a reader with which to look for the text column of a table,
// whatever its labels. It may be used beside r.
func (r *Reader) Trial() *Reader {
	opts := r.opts
	opts.Unlabelled = true
	return &Reader{opts: opts, want: newWanted(opts)}
}

// Read emits the rows of a text file.
func (r *Reader) Read(f *source.File, layout Layout, emit Emit) error {
	t := r.newTable(f, emit)
	return t.end(layouts[layout].read(t))
}

// ReadSheets emits the rows of a spreadsheet or a Parquet file.
func (r *Reader) ReadSheets(f *source.File, rows iter.Seq2[Row, error], emit Emit) error {
	t := r.newTable(f, emit)
	return t.end((&workbook{table: t}).read(rows))
}

// Conform makes a document, whether a row or a file, into what the schema and
// the model call for.
func (r *Reader) Conform(d *document.Document) error {
	d.Labels = r.spellings.apply(d.Labels)
	*d = r.want.expected.Fill(r.want.given.Fill(*d))
	return cmp.Or(r.want.checkVector(d), r.want.targetOfLabel(d))
}
