package formats

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/doccls/doccls/internal/base/bytesize"
	"github.com/doccls/doccls/internal/base/setting"
)

// limits holds what one document may use, and what it has used.
type limits struct {
	life                  context.Context // ends the unpacking
	maxText               int64
	maxUnpacked, unpacked int64
	maxDepth, depth       int
}

// A limitError refuses a whole document, however deep inside it the limit was
// passed.
type limitError struct{ error }

func (e limitError) Unwrap() error { return e.error }

// overLimit says what is too much, and which setting lifts the limit.
func overLimit(limit setting.Setting, what string) error {
	return limitError{setting.Errorf("%s; raise the limit with %v", what, limit)}
}

func (l *limits) tooMuchText() error {
	return overLimit(setting.MaxText, fmt.Sprintf("more than %s of text", bytesize.Size(l.maxText)))
}

func (l *limits) tooLarge() error {
	return overLimit(setting.MaxUnpacked, fmt.Sprintf("unpacks to more than %s", bytesize.Size(l.maxUnpacked)))
}

func (l *limits) tooDeep() error {
	return overLimit(setting.MaxDepth, "containers are nested too deeply")
}

func tooSlow(what string, limit time.Duration) error {
	return overLimit(setting.ExtractTimeout, fmt.Sprintf("%s took more than %v", what, limit))
}

// unpack counts n more unpacked bytes.
func (l *limits) unpack(n int64) error {
	if n < 0 || n > l.maxUnpacked-l.unpacked {
		return l.tooLarge()
	}
	l.unpacked += n
	return l.life.Err()
}

// inside runs read one container deeper.
func (l *limits) inside(read func() error) error {
	if l.depth >= l.maxDepth {
		return l.tooDeep()
	}
	l.depth++
	defer func() { l.depth-- }()
	return read()
}

// maxMarkup is the most text with its markup that is held at once. A low limit
// on text does not lower it, since most of a web page can be markup.
func (l *limits) maxMarkup() int64 { return min(max(l.maxText, 64<<20), math.MaxInt-1) }

// readAll reads text with its markup.
func (l *limits) readAll(r io.Reader) ([]byte, error) {
	b, err := io.ReadAll(io.LimitReader(r, l.maxMarkup()+1))
	if int64(len(b)) > l.maxMarkup() {
		return nil, l.tooMuchText()
	}
	return b, err
}

// A countedReader counts what is read through it as unpacked.
type countedReader struct {
	r      io.Reader
	limits *limits
}

func (c countedReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	if over := c.limits.unpack(int64(n)); over != nil {
		return 0, over
	}
	return n, err
}

// pendingText gathers a document's text. Past its limit it takes no more and
// sets full, which a reader's loop must watch.
type pendingText struct {
	bytes []byte
	max   int64
	full  bool
}

// reserve makes room for n more bytes, and reports whether they are allowed.
func (t *pendingText) reserve(n int) bool {
	need := len(t.bytes) + n
	t.full = t.full || int64(need) > t.max
	if !t.full && need > cap(t.bytes) {
		// Doubling leaves less garbage behind a long text than append does.
		t.bytes = append(make([]byte, 0, min(2*int64(need), t.max)+1), t.bytes...)
	}
	return !t.full
}

func (t *pendingText) add(b []byte) {
	if t.reserve(len(b)) {
		t.bytes = append(t.bytes, b...)
	}
}

func (t *pendingText) addString(s string) {
	if t.reserve(len(s)) {
		t.bytes = append(t.bytes, s...)
	}
}

// addFlowing adds text in which any run of white space stands for one space.
func (t *pendingText) addFlowing(b []byte) {
	for start := 0; start < len(b) && !t.full; {
		end := start
		for end < len(b) && b[end] > ' ' {
			end++
		}
		t.add(b[start:end])
		if end < len(b) {
			t.endWord()
		}
		start = end + 1
	}
}

func (t *pendingText) isBlankFrom(start int) bool {
	return len(bytes.TrimSpace(t.bytes[min(start, len(t.bytes)):])) == 0
}

// endWord keeps what follows apart from the last word.
func (t *pendingText) endWord() {
	if n := len(t.bytes); n > 0 && t.bytes[n-1] > ' ' {
		t.bytes = append(t.bytes, ' ')
	}
}

// endLine starts a new line, unless one has just been started.
func (t *pendingText) endLine() {
	t.bytes = bytes.TrimRight(t.bytes, " ")
	if n := len(t.bytes); n > 0 && t.bytes[n-1] != '\n' {
		t.bytes = append(t.bytes, '\n')
	}
}
