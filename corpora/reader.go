package corpora

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"

	"golang.org/x/text/encoding"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/setting"
)

const (
	defaultMaxText     = 64 << 20
	defaultMaxUnpacked = 1 << 30
	defaultMaxDepth    = 4
)

// A Reader holds the settings for reading documents. The zero Reader reads
// labelled data within the default limits.
//
// Documents of one class may share their Labels slice: replace it rather than
// write to it.
type Reader struct {
	// TextColumn and LabelColumn name a table's columns, in any case. They
	// default to "text", and to "label" or "labels". For a table with no header
	// they are column numbers, counted from 1.
	TextColumn, LabelColumn string
	// Schema can name several columns of each kind. Those that it names take the
	// place of TextColumn and LabelColumn.
	Schema *Schema
	// Expected, which a model supplies, has data read as the model's training
	// data was, in all that the fields above leave open.
	Expected *Expected
	// Exclude, if not nil, leaves out the files of folders and archives that it matches.
	Exclude *Globs
	// Listener, if not nil, is told of doubts about the data.
	Listener Listener
	// Encoding, such as "windows-1250" or "shift_jis", overrules detection for
	// text that has no byte-order mark.
	Encoding string
	// SkipBadRows makes a malformed row of a labelled table a *SkipError.
	// Without it such a row ends the stream.
	SkipBadRows bool
	// Unlabelled reads documents that are to be classified, in constant memory.
	// No labels are needed, though a table's are kept. Every file under a folder
	// is a document, and so is a named file that is not a table or an archive.
	// A tar archive is read in its stored order.
	Unlabelled bool
	// Lines takes each line of a text file as a document, even an empty one.
	Lines bool
	// Whole, with Unlabelled, gives exactly one result a file: a table is one
	// document, and an archive or a mailbox is a *SkipError.
	Whole bool
	// MaxText is the most bytes of text in a document. Zero means 64 MiB.
	MaxText int64
	// MaxUnpacked is the most bytes that are unpacked from one file. Zero means
	// 1 GiB, or for an archive or a compressed file 100 times its size if that
	// is more, which ordinary data of any size stays below.
	MaxUnpacked int64
	// MaxDepth is how many containers may lie one inside another. Zero means 4.
	MaxDepth int
	// Threads is how many files are read at once. Zero means one a core.
	Threads int
	// Formats reads PDF, office files and mail. If it is nil, those that are not
	// text are skipped.
	Formats Formats
	// Cells gives each row a [Record] with all its columns.
	Cells bool
	// Copy gets the bytes of each named text file, less any compression, as they
	// are read. Each row has a [Record] that says where in them it lies.
	Copy io.Writer
}

// Open returns the labelled documents at these paths, as the zero [Reader]
// reads them.
func Open(paths ...string) iter.Seq2[Document, error] { return Reader{}.Open(paths...) }

// Slice returns a stream of these documents.
func Slice(docs []Document) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		for _, d := range docs {
			if !yield(d, nil) {
				return
			}
		}
	}
}

// Open returns the documents at these paths, one path after another. Rows come
// in their stored order, and files in the byte order of their relative paths.
// Each loop over the stream reads the paths anew.
func (r Reader) Open(paths ...string) iter.Seq2[Document, error] {
	return r.OpenFS(disk{}, paths...)
}

// OpenFS is like [Reader.Open] for names in fsys. It follows no link to a folder.
func (r Reader) OpenFS(fsys fs.FS, names ...string) iter.Seq2[Document, error] {
	return r.stream(func(s *scan) error {
		// A mistyped path is reported before the others have been worked through.
		infos := make([]fs.FileInfo, len(names))
		for i, name := range names {
			var err error
			if infos[i], err = fs.Stat(fsys, name); errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("%s: %w", name, cause(err))
			}
		}
		for i, name := range names {
			if err := s.source(name, func() error { return s.path(fsys, name, infos[i]) }); err != nil {
				return err
			}
		}
		return nil
	})
}

// Read returns the documents in one file's content, such as standard input.
// The name starts their ids, and its extension, if any, tells the format. With
// Lines, and in JSON Lines, each document is yielded as soon as its line has
// arrived.
func (r Reader) Read(content io.Reader, name string) iter.Seq2[Document, error] {
	return r.stream(func(s *scan) error {
		return s.source(name, func() error {
			return s.named(entry{id: name, name: name, size: unknownSize}, content)
		})
	})
}

// Check reports a setting that no data could be read with.
func (r Reader) Check() error {
	switch {
	case r.MaxText < 0:
		return setting.Errorf("%v must not be negative", setting.MaxText)
	case r.MaxUnpacked < 0:
		return setting.Errorf("%v must not be negative", setting.MaxUnpacked)
	case r.MaxDepth < 0:
		return setting.Errorf("%v must not be negative", setting.MaxDepth)
	case r.Expected != nil && len(r.Expected.Classes) > 0 && r.given().Target != "":
		return errNeedsLabels
	case r.Whole && r.Lines:
		return errors.New("a file cannot be read both whole and by lines")
	}
	_, err := namedEncoding(r.Encoding)
	return cmp.Or(err, r.given().Check())
}

// A scan is one pass over a stream. Its methods return errStopped once the
// consumer has left, and only the consumer's goroutine may emit.
type scan struct {
	Reader                      // with defaults filled in, but for MaxUnpacked
	override  encoding.Encoding // Encoding, or nil
	yield     func(Document, error) bool
	documents int
	doubts    *doubts

	schema                    Schema // what the caller has stated
	expected                  Expected
	textChoices, labelChoices choices
	partition                 []Field // the columns in the path of the shard that is being read
	spellings                 spellings
	regression                bool // the labels' column holds targets
	vectorLength              int  // 0 until it is known
}

var errStopped = errors.New("the consumer stopped")

func (r Reader) newScan() (*scan, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	s := &scan{Reader: r, doubts: &doubts{told: map[string]bool{}}}
	s.setSchema()
	s.MaxText = min(cmp.Or(r.MaxText, defaultMaxText), 1<<40)
	s.MaxDepth = cmp.Or(r.MaxDepth, defaultMaxDepth)
	s.Threads = parallel.Threads(r.Threads)
	s.Whole = r.Whole && r.Unlabelled
	s.override, _ = namedEncoding(r.Encoding) // Check has seen the error.
	return s, nil
}

func (r Reader) stream(read func(*scan) error) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		s, err := r.newScan()
		if err == nil {
			s.yield = yield
			err = read(s)
		}
		if err != nil && !errors.Is(err, errStopped) {
			yield(Document{}, err)
		}
	}
}

// source reads one thing that the caller named, and puts its name on any error.
func (s *scan) source(name string, read func() error) error {
	before := s.documents
	err := read()
	if err == nil && s.documents == before && !s.Unlabelled {
		err = errors.New("no documents")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (s *scan) emit(d Document) error {
	s.documents++
	err := cmp.Or(s.targetOfLabel(&d), s.checkVector(&d))
	switch {
	case err != nil && (s.Unlabelled || s.SkipBadRows):
		return s.skipRow(d.ID, d.Record, err)
	case err != nil:
		return fmt.Errorf("%s: %w", d.Key, err)
	}
	if !s.yield(s.conform(d), nil) {
		return errStopped
	}
	return nil
}

// skip reports err, if there is one, as the reason why id was not read. Formats
// that were stopped are no fault of the file, and end the stream.
func (s *scan) skip(id string, err error) error { return s.skipRow(id, nil, err) }

func (s *scan) skipRow(id string, record *Record, err error) error {
	if err == nil || errors.Is(err, errStopped) || errors.Is(err, context.Canceled) {
		return err
	}
	if !s.yield(Document{ID: id, Record: record}, &SkipError{ID: id, Err: cause(err)}) {
		return errStopped
	}
	return nil
}

// cause strips the operation and the path from a file system's error, since
// every message starts with the path already.
func cause(err error) error {
	if e, ok := err.(*fs.PathError); ok { //nolint:errorlint // A wrapped one has context worth keeping.
		return e.Err
	}
	return err
}
