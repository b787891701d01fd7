package formats

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/doccls/doccls/corpora"
)

// Options configure a Set. The zero value is ready to use and keeps no cache.
type Options struct {
	// CacheDir is a folder in which to keep extracted text, by the hash of the
	// file's content, and the compiled PDF engine. It is made when first
	// needed, readable by its owner alone. A cache that cannot be written costs
	// time, and is no error.
	CacheDir string
	// KeepNoText uses the text that CacheDir holds, but adds none to it.
	KeepNoText bool
	// Timeout is the longest that one PDF or Markdown file, one run of a
	// converter, or the OCR of one page may take. Zero means 30 seconds.
	Timeout time.Duration
	// SlowStart, if set, is called on another goroutine when the PDF engine has
	// taken a second to start and is still compiling, so that a program can tell
	// its user why it pauses.
	SlowStart func()
	// Converters read the files with their extensions, in place of this
	// package. Of two for one extension, the later counts.
	Converters []Converter
	// OCR has the program tesseract read images, and PDF pages that are scans.
	// It does so anyway for a model whose [corpora.Schema] has OCR, unless NoOCR is
	// set. See [Set.CheckOCR].
	OCR, NoOCR bool
	// OCRLanguage is Tesseract's name for their language, such as "deu" or
	// "eng+fra". Empty means the schema's, or "eng".
	OCRLanguage string
}

// A Set reads every format of this package. It implements [corpora.Formats],
// and is safe to use from many goroutines.
type Set struct {
	*equipment
	life context.Context // ends with Stop
	stop context.CancelFunc
}

// equipment is what a Set shares with those that WithContext makes of it.
type equipment struct {
	converters []Converter
	timeout    time.Duration
	cache      cache
	pdf        pdfEngines
	inMemory   int64 // a file of this size or more is spooled to disk
	ocr        ocrSettings
	running    sync.RWMutex // is read-locked for each run of a program
}

var _ corpora.Formats = (*Set)(nil)

// New returns a Set. It starts nothing and touches no file.
func New(opts Options) *Set {
	timeout := cmp.Or(opts.Timeout, 30*time.Second)
	s := &Set{equipment: &equipment{
		timeout:    timeout,
		converters: slices.Clone(opts.Converters),
		cache:      cache{dir: opts.CacheDir, readOnly: opts.KeepNoText},
		pdf:        pdfEngines{cacheDir: opts.CacheDir, timeout: timeout, slowStart: opts.SlowStart},
		inMemory:   maxInMemory,
		ocr:        ocrSettings{always: opts.OCR, never: opts.NoOCR, language: opts.OCRLanguage},
	}}
	s.life, s.stop = context.WithCancel(context.Background())
	return s
}

// Stop interrupts the reading of PDFs and the programs that are running, for
// good. It returns once those programs and their temporary files are gone. A
// stream that needs either then ends with [context.Canceled].
//
// Call it before an interrupted process exits: on Unix the programs run in
// process groups of their own, which a terminal's Ctrl-C does not reach.
func (s *Set) Stop() {
	s.stop()
	s.running.Lock()
	defer s.running.Unlock()
}

// WithContext returns formats that share the Set's cache and PDF engine, and stop
// reading when ctx ends, as after [Set.Stop]. They are for one piece of work, such
// as a server's request, and hold a little memory until ctx has ended.
func (s *Set) WithContext(ctx context.Context) corpora.Formats {
	bound := &Set{equipment: s.equipment}
	bound.life, bound.stop = context.WithCancel(s.life)
	context.AfterFunc(ctx, bound.stop)
	return bound
}

// Close frees the memory of the PDF engine, if one was started. No file may be
// in the middle of being read.
func (s *Set) Close() error { return s.pdf.close() }

// Recognize says what a file holds, from its name and first bytes.
func (s *Set) Recognize(name string, head []byte) corpora.Shape {
	switch s.identify(name, head) {
	case plainFile, zipFile:
		return corpora.Unrecognized
	case mboxFile, mboxIndex:
		return corpora.ManyDocuments
	case workbookFile, parquetFile:
		return corpora.Table
	}
	return corpora.OneDocument
}

// Documents reads the document that a file holds, or each message of an mbox.
func (s *Set) Documents(f corpora.File) iter.Seq2[corpora.Document, error] {
	return func(yield func(corpora.Document, error) bool) {
		in, err := s.open(f.Name, f.Content)
		switch {
		case err != nil:
			yield(corpora.Document{}, err)
		case in.kind == mboxIndex:
		case in.kind == mboxFile:
			for message := range messages(in.content) {
				doc, err := newExtraction(s, f).document(input{kind: mboxMember, content: message})
				if !errors.Is(err, errDeleted) && !yield(doc, err) {
					return
				}
			}
		default:
			yield(newExtraction(s, f).document(in))
		}
	}
}

// errStopped ends the reading of a table whose rows are no longer wanted.
var errStopped = errors.New("stopped")

// Rows reads the rows of an XLSX or Parquet file.
func (s *Set) Rows(f corpora.File) iter.Seq2[corpora.Row, error] {
	return func(yield func(corpora.Row, error) bool) {
		err := newExtraction(s, f).table(f, func(row corpora.Row) error {
			if !yield(row, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(corpora.Row{}, err)
		}
	}
}
