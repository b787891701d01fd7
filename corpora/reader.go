package corpora

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"path"

	"github.com/doccls/doccls/corpora/internal/charset"
	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/corpora/internal/table"
	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/base/setting"
)

// ErrNoLabel is the cause of the [*SkipError] for a row of labelled data whose
// label or target is empty, or a mark such as NULL or NaN. The row is sound, so
// its document comes with the error.
var ErrNoLabel = table.ErrNoLabel

// ErrFiled is the cause of the [*SkipError] for a file of labelled data that "doccls
// sort" put into its folder, and that nobody has moved, renamed or edited since.
var ErrFiled = source.ErrFiled

// A Reader holds the settings for reading documents. The zero Reader reads
// labelled data within the default limits.
//
// Documents of one class may share their Labels slice: replace it rather than
// write to it.
type Reader struct {
	// Schema names a table's columns. Nil is the zero Schema.
	Schema *Schema
	// Expected, which a model supplies, has data read as the model's training
	// data was, in all that Schema leaves open.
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
	// TrustFiled takes the files that would have [ErrFiled] for labelled ones.
	TrustFiled bool
	// Unlabelled reads documents that are to be classified, in constant memory.
	// No labels are needed, though a table's are kept. Every file that is not a
	// table or an archive is a document. A tar archive is read in its stored order.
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
	// Columns are those that the caller needs beside the ones that make the document.
	// Of a Parquet file's others, lists of numbers stay unread, and with Expected all
	// do. Cells with no Columns reads every one.
	Columns []string
	// Copy gets the bytes of each named text file, less any compression, as they
	// are read. Each row has a [Record] that says where in them it lies.
	Copy io.Writer
}

// Open returns the labelled documents at these paths, as the zero [Reader]
// reads them.
func Open(paths ...string) iter.Seq2[Document, error] { return Reader{}.Open(paths...) }

// Open returns the documents at these paths, one path after another. Rows come
// in their stored order, and files in the byte order of their relative paths.
// Each loop over the stream reads the paths anew.
func (r Reader) Open(paths ...string) iter.Seq2[Document, error] {
	return r.OpenFS(source.Disk, paths...)
}

// OpenFS is like [Reader.Open] for names in fsys. It follows no link to a folder.
func (r Reader) OpenFS(fsys fs.FS, names ...string) iter.Seq2[Document, error] {
	return r.stream(func(p *pass) error {
		// A mistyped path is reported before the others have been worked through.
		infos := make([]fs.FileInfo, len(names))
		for i, name := range names {
			var err error
			if infos[i], err = fs.Stat(fsys, name); errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("%s: %w", name, atomicfile.Cause(err))
			}
		}
		for i, name := range names {
			var err error
			if infos[i] != nil && infos[i].IsDir() {
				err = readFolder(p, fsys, name)
			} else {
				err = readNamed(p, source.Named(fsys, name, infos[i]))
			}
			if err := p.finish(name, err); err != nil {
				return err
			}
		}
		return nil
	})
}

// Read returns the documents in one file's content, such as standard input.
// The name starts their ids, and its extension, if any, tells the format. With
// Lines, and in JSON Lines, each document is yielded as soon as its line has
// arrived. An [*io.SectionReader] is read from its start, as a file on disk is.
func (r Reader) Read(content io.Reader, name string) iter.Seq2[Document, error] {
	return r.stream(func(p *pass) error { return p.finish(name, readNamed(p, source.Stream(name, content))) })
}

// JSONDecoder returns a function that reads one JSON object as a row of JSON Lines
// is read, for objects that arrive one by one and not in a file. The object must
// be UTF-8. Its document has an ID and a Key only if it has an "id", and keeps no
// reference to its bytes. The function is for one goroutine at a time.
func (r Reader) JSONDecoder() (func(object []byte) (Document, error), error) {
	p, err := r.newPass()
	if err != nil {
		return nil, err
	}
	return p.tables.JSONDecoder(func(doubt error) { p.warn("", doubt) }), nil
}

// Files returns the paths of the files under a folder, in the order in which
// they are read, for a caller that takes shards one by one. It leaves out clutter,
// a job's marks such as _SUCCESS, notices such as a README, and what Exclude matches.
func (r Reader) Files(folder string) (paths []string, err error) {
	tree, err := (&source.Opener{Exclude: r.Exclude.match}).Folder(source.Disk, folder)
	if err != nil {
		return nil, err
	}
	for e := range tree.Files {
		if e.Err != nil {
			return nil, fmt.Errorf("%s: %w", e.ID, atomicfile.Cause(e.Err))
		} else if !isNotice(path.Base(e.Key)) {
			paths = append(paths, e.ID)
		}
	}
	return paths, nil
}

// Check reports a setting that no data could be read with.
func (r Reader) Check() error {
	schema := cmp.Or(r.Schema, &Schema{})
	switch {
	case r.MaxText < 0:
		return setting.Errorf("%v must not be negative", setting.MaxText)
	case r.MaxUnpacked < 0:
		return setting.Errorf("%v must not be negative", setting.MaxUnpacked)
	case r.MaxDepth < 0:
		return setting.Errorf("%v must not be negative", setting.MaxDepth)
	case r.Expected != nil && len(r.Expected.Classes) > 0 && schema.Target != "":
		return setting.Errorf("the model learned classes and not numbers; leave out %v", setting.TargetColumn)
	case r.Whole && r.Lines:
		return errors.New("a file cannot be read both whole and by lines")
	case r.Encoding != "" && charset.Named(r.Encoding) == nil:
		return setting.Errorf("unknown encoding %q; %v takes names such as utf-8, utf-16le, windows-1252 or shift_jis",
			r.Encoding, setting.Encoding)
	}
	return schema.Check()
}
