package filter

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/doccls/doccls/corpora"
)

const byteOrderMark = "\ufeff"

// A source is an input whose rows may share a file with another's. It listens to
// its reader, to learn its encoding.
type source struct {
	path   string
	tape   *tape
	reader corpora.Reader
	guess  atomic.Pointer[corpora.EncodingGuess]
}

func (s *source) Warn(doubt error) {
	if guess, ok := errors.AsType[*corpora.EncodingGuess](doubt); ok {
		s.guess.Store(guess)
	}
	if s.reader.Listener != nil {
		s.reader.Listener.Warn(doubt)
	}
}

// An encoding is that of some rows, by name.
type encoding string

const ascii encoding = "ASCII"

// encodingOf returns the encoding of b, which has been read from the source.
func (s *source) encodingOf(b []byte) encoding {
	switch head, guess := s.tape.start(), s.guess.Load(); {
	case bytes.HasPrefix(head, []byte("\xff\xfe")), bytes.IndexByte(head, 0) == 1:
		return "UTF-16LE"
	case bytes.HasPrefix(head, []byte("\xfe\xff")), bytes.IndexByte(head, 0) == 0:
		return "UTF-16BE"
	case !slices.ContainsFunc(b, func(c byte) bool { return c >= 0x80 }):
		return ascii
	case bytes.HasPrefix(head, []byte(byteOrderMark)):
		return "UTF-8"
	case guess != nil:
		return encoding(strings.ToUpper(guess.Encoding))
	}
	return encoding(strings.ToUpper(cmp.Or(s.reader.Encoding, "UTF-8")))
}

func (e encoding) wide() bool { return strings.HasPrefix(string(e), "UTF-16") }

// fits reports whether rows in the two encodings can share a file.
func (e encoding) fits(other encoding) bool {
	return e == "" || e == other || (e == ascii || other == ascii) && !e.wide() && !other.wide()
}

// A lineWriter joins the lines of several inputs, if they are in one encoding.
type lineWriter struct {
	*sink
	source  *source // nil if there is only one
	tail    []byte  // the last character written, in any encoding
	pending bool    // a line end is due before anything else
	// encoding is that of what is written, as it last showed in the input from.
	encoding encoding
	from     *source
}

// join starts the rows of another input.
func (w *lineWriter) join(s *source) error {
	tail := bytes.TrimRight(w.tail, "\x00")
	w.source, w.pending = s, len(tail) > 0 && !bytes.ContainsAny(tail[len(tail)-1:], "\r\n")
	if w.pending && w.encoding.wide() {
		return fmt.Errorf("%s: the file before it is UTF-16 or UTF-32 and lacks its last line end; write to a folder", s.path)
	}
	return w.admit(nil)
}

func (w *lineWriter) admit(b []byte) error {
	switch its := w.source.encodingOf(b); {
	case w.from != w.source && !w.encoding.fits(its):
		return fmt.Errorf("%s is %s and %s is %s, so their rows cannot share a file; write to a folder", w.from.path, w.encoding, w.source.path, its)
	case len(b) > 0 && (its != ascii || w.encoding == ""):
		w.encoding, w.from = its, w.source
	}
	return nil
}

func (w *lineWriter) Write(b []byte) (int, error) {
	if len(b) == 0 || !w.wanted {
		return len(b), nil
	}
	if w.source != nil {
		if err := w.admit(b); err != nil {
			return 0, err
		}
	}
	if w.pending {
		w.pending = false
		_ = w.WriteByte('\n') // The buffer keeps its error for the next write.
	}
	w.tail = append(w.tail[:0], b[max(0, len(b)-4):]...)
	return w.sink.Write(b)
}
