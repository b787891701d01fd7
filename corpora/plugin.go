package corpora

import (
	"io"
	"iter"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/corpora/internal/table"
)

// Formats reads the files that this package cannot: PDF, office files, mail.
// Package corpora/formats implements it, and a program that does not hand one
// to its Reader links none of that code. Its methods are called from many
// goroutines at once.
type Formats interface {
	// Recognize says what a file holds, from its slash-separated path and its
	// first 4,096 bytes, after any compression layer. It is asked about every
	// file, so it must be cheap.
	Recognize(name string, head []byte) Shape
	// Documents reads a file of any shape but Unrecognized, and sets each
	// document's Text and Fields. ManyDocuments yields one result a message,
	// and goes on after one that it cannot read. The other shapes yield exactly
	// one result; a table's holds the text of all its cells. An error gives the
	// cause alone, without the file's name.
	Documents(f File) iter.Seq2[Document, error]
	// Rows reads a Table as a CSV file would hold it, with any title and header
	// rows, one sheet after another. An error ends the rows.
	Rows(f File) iter.Seq2[Row, error]
}

// A Row is one row of a [Table].
type Row struct {
	// Sheet names the sheet that the row is on. It is empty in a format that has none.
	Sheet string
	// Cells are its cells. One that holds a list is a JSON array of strings and nulls.
	Cells []string
	// Lists is nil, but for the first row of a format that names its columns
	// itself. That row is the only header, and Lists marks the columns of lists.
	Lists []bool
	// Typed, beside Lists, marks the columns of numbers and truth values, or of
	// lists of those.
	Typed []bool
	// Hidden says that the sheet is. Its rows are not read, but it is named if it has the columns.
	Hidden bool
	// Omit, beside Lists, may be nil. It is called, before the next row is asked for,
	// with each column that nobody reads. Those cells may then be left empty.
	Omit func(column int)
	// JSON, in a row below one with Lists, may be nil. It returns a cell with its type,
	// for the row's [Record], and is called before the next row is asked for.
	JSON func(column int) string
}

// A Shape says what a file holds.
type Shape int

// The shapes of a file.
const (
	Unrecognized  Shape = iota // left to this package: plain text, CSV, an archive
	OneDocument                // such as a PDF or a mail
	ManyDocuments              // such as an mbox
	Table                      // such as a spreadsheet
)

// A File is what a Reader hands to its Formats.
type File struct {
	// Name is the name that was given to Recognize.
	Name string
	// Content is the file from its first byte.
	Content io.Reader
	// Stored is the same bytes, if they can be read at any place. Otherwise it is nil.
	Stored *io.SectionReader
	// Decode turns bytes into text as the Reader does for a plain file, or
	// fails if they are not text. It uses the Reader's Encoding if there is
	// one, else the charset that the format declared, which may be empty or
	// unknown, else detection.
	Decode func(b []byte, declared string) (string, error)
	// MaxText is the most bytes of text in a document, and MaxUnpacked the most
	// bytes that may be unpacked from it.
	MaxText, MaxUnpacked int64
	// MaxDepth is how many containers may be opened one inside another, this
	// file among them.
	MaxDepth int
	// OCR is that of the [Schema].
	OCR string
	// Warn, unless it is nil, passes a doubt about the file on to the Reader's [Listener].
	Warn func(doubt error)
}

// recognizer puts Formats as package source asks for it.
func recognizer(formats Formats) func(name string, head []byte) source.Kind {
	if formats == nil {
		return nil
	}
	kinds := map[Shape]source.Kind{OneDocument: source.RichDocument, ManyDocuments: source.RichDocuments, Table: source.RichTable}
	return func(name string, head []byte) source.Kind { return kinds[formats.Recognize(name, head)] }
}

func (f file) forFormats() File {
	room := f.Room()
	return File{
		Name: f.Name, Content: f.Buffer, Stored: f.Stored, Decode: f.Decode,
		MaxText: room.MaxText, MaxUnpacked: room.MaxUnpacked, MaxDepth: room.MaxDepth, OCR: f.pass.ocr,
		Warn: f.Warn,
	}
}

func (f file) sheetRows() iter.Seq2[table.Row, error] {
	return func(yield func(table.Row, error) bool) {
		f.pass.Formats.Rows(f.forFormats())(func(row Row, err error) bool { return yield(table.Row(row), err) })
	}
}
