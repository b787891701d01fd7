package corpora

import (
	"iter"

	"github.com/doccls/doccls/internal/document"
)

// A Document is one thing to learn from or to classify. Its fields are:
//
//	ID     string      // its path, "path:row" with rows counted from 1, or a table's id
//	Key    string      // ID without the location of the data that was opened
//	Text   string      // what a kernel sees, unless it names a field
//	Fields []Field     // a table's columns, or a mail's headers
//	Labels []string    // its classes; most documents have one
//	Target *float64    // the number that a regression learns, in place of Labels
//	Vector []Component // the row that the kernel "linear" sees, by ascending Index
//	Record *Record     // the row as it is stored, if the Reader was asked for that
//
// Its method Field(name string) (string, bool) finds a field, in any case.
type Document = document.Document

// A Field is a named part of a document: struct{ Name, Text string }.
type Field = document.Field

// A Component is one coordinate of a sparse numeric row: struct{ Index int; Value float64 }.
type Component = document.Component

// A Record is a row as its table stores it, which Reader.Cells or Reader.Copy
// asks for. Its field Cells holds all of the row's columns, and its method
// Cell(name string) (Cell, bool) finds one as a [Schema] does.
type Record = document.Record

// A Cell is a column's value in one row: struct{ Name, Value string; JSON bool }.
// JSON says that Value is written in JSON, and the method Text unquotes it.
type Cell = document.Cell

// A SkipError reports one file or row that could not be read, by its ID and the
// cause Err. A stream of documents goes on after it; any other error ends the stream.
type SkipError = document.SkipError

// A Schema says which parts of the data are a document's text and its labels.
// A model remembers the one that it was trained with. The zero Schema takes a
// table's column "text", and "label" or "labels". Its fields are:
//
//	Text           []string // the columns of text; each of several is also a field
//	Labels         []string // the column of labels, or several that hold 0 or 1
//	LabelSeparator string   // what stands between the labels in one cell
//	Target         string   // a column of numbers to learn, in place of labels
//	Vector         string   // a column of lists of numbers, for the kernel "linear"
//	Depth          int      // how many levels of folders make a label; zero means 1
//	Names          bool     // gives each file's own name as the field NameField
//	OCR            string   // the language in which Formats is to read scans, if it is to
//
// Names match in any case. A dotted name, such as "ticket.body", reaches into
// nested JSON and Parquet. In a table with no header, names are column numbers
// counted from 1.
type Schema = document.Schema

// AllLevels is the Depth at which a file's label is the whole path of its folder.
const AllLevels = document.AllLevels

// NameField is the field that holds a file's name, where a [Schema] asks for Names.
const NameField = document.NameField

// Slice returns a stream of these documents.
func Slice(docs []Document) iter.Seq2[Document, error] { return document.Slice(docs) }
