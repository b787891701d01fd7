package source

import (
	"io"
	"slices"

	"golang.org/x/text/encoding"
)

// HeadSize is how much of a file tells its format.
const HeadSize = 4096

// A Warn is told of a doubt about the file id, which may be empty.
type Warn func(id string, doubt error)

// An Opener opens files. Its methods may be called on many goroutines at once.
type Opener struct {
	Limits
	// Encoding is that of text without a byte-order mark, or nil to detect it.
	Encoding encoding.Encoding
	// Lines says that text is read line by line, even if it starts like a mail.
	Lines bool
	// Recognize, if not nil, gives the kind of a file in a rich format, and otherwise Plain.
	Recognize func(name string, head []byte) Kind
	// Exclude says whether to leave out the file or folder with this key under root.
	Exclude func(root, key string) bool
	// Filing is nil for documents that need no labels.
	Filing *Filing
}

// A File is an open file with its compression taken off. Its Name is that of
// what was inside.
type File struct {
	Entry
	*Buffer
	Kind Kind
	// Stored is the same bytes, if they can be read at any place.
	Stored *io.SectionReader

	opener  *Opener
	warn    Warn
	packed  *io.SectionReader // the outermost file, until lookAhead has read it
	closers []func()
	// transcoded says that the buffer holds UTF-8 made from a known encoding.
	transcoded bool
	copier     *copier
}

// Open finds out what a file holds. The caller closes it.
func (o *Opener) Open(e Entry, warn Warn) (*File, error) {
	if e.Err != nil {
		return nil, e.Err
	}
	r, err := e.open()
	if err != nil {
		return nil, err
	}
	f := &File{Entry: e, opener: o, warn: warn}
	if closer, ok := r.(io.Closer); ok {
		f.closers = append(f.closers, func() { _ = closer.Close() }) // It was only read.
	}
	if at, ok := r.(io.ReaderAt); ok && e.size != unknownSize {
		f.Stored = io.NewSectionReader(at, 0, e.size)
	}
	if f.budget == nil {
		f.budget, f.packed = newBudget(o.MaxUnpacked, e.size), f.Stored
		if f.budget.piped {
			r = counted{r, &f.budget.packed}
		}
	}
	f.push(r)
	if err := f.unwrap(); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// unwrap takes off layers of compression until it knows the file's kind.
func (f *File) unwrap() error {
	piped := f.size == unknownSize
	for layer := 0; ; layer++ {
		head := f.head(piped)
		if err := f.Failure(); err != nil && len(head) < HeadSize {
			return err
		}
		if f.Kind = f.opener.kindOf(f.Name, head); f.Kind < gzipped {
			return nil
		}
		// The first layer is free, so that a .tar.gz counts as one container.
		if layer > 0 {
			if f.depth++; f.depth >= f.opener.MaxDepth {
				return f.opener.errTooDeep()
			}
		}
		if err := f.decompress(); err != nil {
			return err
		}
	}
}

// head returns the start of a file. On a pipe that carries a document a line,
// it does not wait beyond the first: the writer may be waiting for the answer.
func (f *File) head(piped bool) []byte {
	if !piped || !f.opener.Lines && !StartsObject(f.peekBreak(HeadSize)) {
		f.Peek(HeadSize)
	}
	head := f.peekBreak(HeadSize)
	return head[:min(len(head), HeadSize)]
}

// push makes r, which may read from the present buffer, the content.
func (f *File) push(r io.Reader) {
	f.Buffer = newBuffer(r)
	f.closers = append(f.closers, f.release)
}

// Close ends the life of the file, of the slices that it has returned and of its members.
func (f *File) Close() {
	for _, end := range slices.Backward(f.closers) {
		end()
	}
}

// Warn tells of a doubt about the file.
func (f *File) Warn(doubt error) { f.warn(f.ID, doubt) }

// IsPiped reports whether the file's size is unknown.
func (f *File) IsPiped() bool { return f.size == unknownSize }
