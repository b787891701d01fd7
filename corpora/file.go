package corpora

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strconv"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/corpora/internal/table"
	"github.com/doccls/doccls/internal/document/archive"
)

// A NoTextError is the cause for skipping a sound file in which there is no text
// to be had, such as a photo, a scan or a locked PDF. Its field Err says what the file is.
type NoTextError = source.NoTextError

var (
	errModel    = errors.New("this is a doccls model, not data")
	errNoTable  = errors.New("not a table")
	errNoLabels = errors.New("not labelled data; expected a folder or archive with one subfolder a class, " +
		"a CSV, TSV or JSON Lines table, or a FASTA, fastText or LIBSVM file")
)

// A file is an open one, whose documents a pass wants.
type file struct {
	*source.File
	pass *pass
}

func openFile(p *pass, e source.Entry, warn source.Warn) (file, error) {
	f, err := p.files.Open(e, warn)
	return file{f, p}, err
}

// readNamed reads a file that the caller named.
func readNamed(p *pass, e source.Entry) error {
	f, err := openFile(p, e, p.warn)
	if err != nil {
		return p.unreadable(e.ID, err)
	}
	defer f.Close()
	if p.Copy != nil && f.Kind == source.Plain {
		f.CopyTo(p.Copy)
	}
	switch {
	case p.Whole:
	case f.Kind == source.Model:
		return errModel
	case f.Kind == source.Tar, f.Kind == source.Zip:
		return readArchive(f, true)
	case f.Kind == source.RichTable, f.Kind == source.Plain && (!p.Lines || !p.Unlabelled):
		if err := f.rows(p.tables, p.emit); !errors.Is(err, errNoTable) {
			return err
		}
	}
	switch f.Key = path.Base(e.Name); {
	case !p.Unlabelled && f.Kind == source.Plain:
		return cmp.Or(f.AsText(), f.Failure(), errNoLabels)
	case !p.Unlabelled:
		return errNoLabels
	case f.holdsMany():
		return f.many()
	}
	d, err := f.one()
	return emitFile(p, f.Entry, e.Name, d, err)
}

// rows emits those of a table, or returns errNoTable.
func (f file) rows(tables *table.Reader, emit table.Emit) error {
	if f.Kind == source.RichTable {
		return tables.ReadSheets(f.File, f.sheetRows(), emit)
	}
	if f.Kind == source.Plain && f.AsText() == nil {
		if layout := tables.Layout(f.File); layout != table.Prose {
			return tables.Read(f.File, layout, emit)
		}
	}
	return errNoTable
}

// one returns the text and fields of a file that is one document. It may be
// called on any goroutine.
func (f file) one() (Document, error) {
	switch f.Kind {
	case source.Model:
		return Document{}, errModel
	case source.RichDocument, source.RichTable:
		for d, err := range f.pass.Formats.Documents(f.forFormats()) {
			return d, err
		}
		return Document{}, errors.New("no text")
	case source.Plain:
		text, err := f.Text()
		return Document{Text: text}, err
	}
	return Document{}, errors.New("holds several documents, not one")
}

func (f file) holdsMany() bool {
	return !f.pass.Whole && (f.Kind == source.Tar || f.Kind == source.Zip || f.Kind == source.RichDocuments ||
		f.Kind == source.Plain && (f.pass.Lines || table.IsRecords(f.Name)))
}

// many emits the documents of an archive, a mailbox, or a file of lines or sequences.
func (f file) many() error {
	switch p := f.pass; {
	case f.Kind == source.Tar, f.Kind == source.Zip:
		return readArchive(f, false)
	case f.Kind == source.RichDocuments:
		return f.messages()
	case f.AsText() != nil:
		return p.skip(f.ID, f.AsText())
	case p.Lines:
		return p.tables.ReadLines(f.File, p.emit)
	default:
		return f.rows(p.tables, p.emit)
	}
}

func (f file) messages() error {
	n := 0
	for d, err := range f.pass.Formats.Documents(f.forFormats()) {
		n++
		suffix := ":" + strconv.Itoa(n)
		if err := emitFile(f.pass, source.Entry{ID: f.ID + suffix, Key: f.Key + suffix, Labels: f.Labels}, "", d, err); err != nil {
			return err
		}
	}
	return nil
}

// emitFile emits the outcome of reading e as one document. Where the schema asks
// for names, its own stands for a file that has no text.
func emitFile(p *pass, e source.Entry, name string, d Document, err error) error {
	if p.names && name != "" && name != "-" {
		if name = source.CleanName(path.Base(name)); archive.IsStockName(name) {
			name = ""
		}
		if _, textless := errors.AsType[*NoTextError](err); textless {
			if name == "" && !p.Unlabelled { // It would only teach that all which says little is of its class.
				p.warn(e.ID, fmt.Errorf("%w; such files are left out where they have a stock name", err))
				return nil
			}
			p.warn(e.ID, fmt.Errorf("%w; such files are known by their names alone", err))
			d, err = Document{}, nil
		}
		d.Fields = append([]Field{{Name: NameField, Text: name}}, d.Fields...)
	}
	if err == nil && int64(len(d.Text)) > p.files.MaxText {
		err = p.files.ErrTooLong()
	}
	d.ID, d.Key, d.Labels = e.ID, e.Key, e.Labels
	return p.emit(d, err)
}
