package corpora

import (
	"io"
	"iter"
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
	// Cells are its cells. One that holds a list is a JSON array of strings.
	Cells []string
	// Lists is nil, but for the first row of a format that names its columns
	// itself. That row is the only header, and Lists marks the columns of lists.
	Lists []bool
	// Typed, beside Lists, marks the columns whose cells are to be taken for
	// JSON where they can be: lists, numbers and truth values.
	Typed []bool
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
}
