package corpora

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strconv"
)

var (
	errModel    = errors.New("this is a doccls model, not data")
	errNotWhole = errors.New("holds several documents, not one")
	errNoLabels = errors.New("not labelled data; expected a folder or archive with one subfolder a class, " +
		"a CSV, TSV or JSON Lines table, or a FASTA, fastText or LIBSVM file")
)

// path reads a file or folder that the caller named. Info is nil if unknown.
func (s *scan) path(fsys fs.FS, name string, info fs.FileInfo) error {
	if info != nil && info.IsDir() {
		return s.folder(fsys, name)
	}
	f, err := fsys.Open(name)
	if err != nil {
		return s.unreadable(name, err)
	}
	defer f.Close() //nolint:errcheck // It was only read.
	e := entry{id: name, name: filepath.ToSlash(name), size: unknownSize}
	if info != nil && info.Mode().IsRegular() {
		e.size = info.Size()
	}
	return s.named(e, f)
}

// unreadable deals with a named file that cannot be read at all: one input
// among many to be classified, but a whole data set to learn from.
func (s *scan) unreadable(id string, err error) error {
	if s.Unlabelled {
		return s.skip(id, err)
	}
	return cause(err)
}

// named reads a file that the caller named, which unlike a file in a folder
// may be a table.
func (s *scan) named(e entry, r io.Reader) error {
	c, err := s.probe(e, r)
	if err != nil {
		return s.unreadable(e.id, err)
	}
	defer c.close()
	if s.Copy != nil && c.kind == plain {
		s.startCopy(c)
	}
	switch {
	case c.kind == model && !s.Whole:
		return errModel
	case s.Whole:
	case c.kind == tarArchive || c.kind == zipArchive:
		return s.archive(c, true)
	case c.kind == formatsTable:
		return s.formatsTable(c)
	case c.kind == plain && (!s.Lines || !s.Unlabelled):
		if err := notText(c.unread(), s.override); err != nil {
			return s.unreadable(e.id, err)
		}
		s.transcode(c)
		if read := s.tableReader(c); read != nil {
			return read(c)
		}
		if err := c.failure(); err != nil {
			return s.unreadable(e.id, err)
		}
	}
	if !s.Unlabelled {
		return errNoLabels
	}
	c.key = path.Base(e.name)
	if s.holdsMany(c) {
		return s.many(c)
	}
	d, err := s.one(c)
	return s.result(c.entry, d, err)
}

// member reads a file of a folder or an archive. No fault in it ends the stream.
func (s *scan) member(e entry, r io.Reader) error {
	c, err := s.probe(e, r)
	if err != nil {
		return s.skip(e.id, err)
	}
	defer c.close()
	if s.holdsMany(c) {
		return s.skip(e.id, s.many(c))
	}
	d, err := s.one(c)
	return s.result(e, d, err)
}

// result emits the outcome of reading e as one document.
func (s *scan) result(e entry, d Document, err error) error {
	d, err = s.withName(e, d, err)
	if err == nil && int64(len(d.Text)) > s.MaxText {
		err = s.errTooLong()
	}
	if err != nil {
		return s.skipRow(e.id, d.Record, err)
	}
	d.ID, d.Key, d.Labels = e.id, e.key, e.labels
	return s.emit(d)
}

func (s *scan) holdsMany(c *content) bool {
	text := c.kind == plain && (s.Lines || isFASTAName(c.name))
	return !s.Whole && (text || c.kind == tarArchive || c.kind == zipArchive || c.kind == manyDocuments)
}

// one returns the text and fields of a file that is one document. It may be
// called on any goroutine.
func (s *scan) one(c *content) (Document, error) {
	switch c.kind {
	case model:
		return Document{}, errModel
	case oneDocument, formatsTable:
		for d, err := range s.Formats.Documents(s.formatsFile(c)) {
			return d, err
		}
		return Document{}, errors.New("no text")
	case plain:
		text, err := s.plainText(c)
		return Document{Text: text}, err
	}
	return Document{}, errNotWhole
}

func (s *scan) plainText(c *content) (string, error) {
	override := s.override
	if c.transcoded {
		override = utf8Encoding
	}
	if err := notText(c.unread(), override); err != nil {
		return "", err
	}
	if c.size > s.MaxText || int64(len(c.peek(s.MaxText+1))) > s.MaxText {
		return "", s.errTooLong()
	}
	if err := c.failure(); err != nil {
		return "", err
	}
	return s.decode(c.id, c.unread(), override), nil
}

// many emits the documents of an archive, a mailbox, or a file of lines or sequences.
func (s *scan) many(c *content) error {
	switch c.kind {
	case plain:
		if s.Lines {
			return s.lineDocuments(c)
		}
		s.transcode(c)
		return s.fasta(c)
	case manyDocuments:
		n := 0
		for d, err := range s.Formats.Documents(s.formatsFile(c)) {
			n++
			if err := s.result(c.part(n), d, err); err != nil {
				return err
			}
		}
		return nil
	}
	return s.archive(c, false)
}

// part names the nth document of a file.
func (c *content) part(n int) entry {
	suffix := ":" + strconv.Itoa(n)
	return entry{id: c.id + suffix, key: c.key + suffix, labels: c.labels}
}

func (s *scan) lineDocuments(c *content) error {
	if err := knownBinary(c.unread()); err != nil {
		return s.skip(c.id, err)
	}
	s.transcode(c)
	lines := s.newLineReader(c, s.MaxText)
	ids := newRowIDs(c.id)
	for {
		line, err := lines.next()
		if err != nil && !isBadRow(err) {
			return ignoreEOF(err)
		}
		e := entry{labels: c.labels}
		if e.id, e.key = ids.next(); c.labels != nil {
			e.key = c.key + ":" + e.key
		}
		d := Document{Text: string(line)}
		c.record.Start, c.record.End = lines.span()
		if s.Cells {
			c.record.Cells = []Cell{{Name: "text", Value: d.Text}}
		}
		d.Record = s.takeRecord(c)
		if err := s.result(e, d, err); err != nil {
			return err
		}
	}
}

func (s *scan) formatsFile(c *content) File {
	f := File{
		Name:        c.name,
		Content:     c.buffer,
		Decode:      func(b []byte, declared string) (string, error) { return s.decodeDeclared(c.id, b, declared) },
		MaxText:     s.MaxText,
		MaxUnpacked: cmp.Or(s.MaxUnpacked, defaultMaxUnpacked),
		MaxDepth:    s.MaxDepth - c.depth,
	}
	if c.at != nil {
		f.Stored = io.NewSectionReader(c.at, 0, c.size)
	}
	if extension(c.name) == ".parquet" { // Its rows are streamed, as those of a compressed table are.
		f.MaxUnpacked = c.budget.limit()
	}
	return f
}

func ignoreEOF(err error) error {
	if isEnd(err) {
		return nil
	}
	return err
}
