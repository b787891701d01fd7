package filter

import (
	"bytes"
	"io"
	"sync"
)

// A tape holds the bytes of an input from when the reader's goroutine has read
// them until their row is decided.
type tape struct {
	mu     sync.Mutex
	chunks [][]byte

	current []byte // the rest of the chunk that is being played
	played  int64
}

func (t *tape) Write(b []byte) (int, error) {
	if len(b) > 0 {
		chunk := bytes.Clone(b)
		t.mu.Lock()
		defer t.mu.Unlock()
		t.chunks = append(t.chunks, chunk)
	}
	return len(b), nil
}

// play writes the bytes up to an offset in the input, or all that there are.
func (t *tape) play(w io.Writer, until int64) error {
	for t.played < until && (len(t.current) > 0 || t.advance()) {
		n := min(int64(len(t.current)), until-t.played)
		if _, err := w.Write(t.current[:n]); err != nil {
			return err
		}
		t.current, t.played = t.current[n:], t.played+n
	}
	return nil
}

func (t *tape) advance() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.chunks) == 0 {
		return false
	}
	t.current, t.chunks[0], t.chunks = t.chunks[0], nil, t.chunks[1:]
	return true
}
