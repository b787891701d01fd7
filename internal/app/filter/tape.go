package filter

import (
	"io"
	"sync"
)

// A tape holds the bytes of an input from when the reader's goroutine has read
// them until their row is decided.
type tape struct {
	mu     sync.Mutex
	chunks [][]byte
	spare  [][]byte // chunks that have been played
	head   []byte   // the first three bytes

	chunk, current []byte // the one being played, and what is left of it
	played         int64
}

func (t *tape) Write(b []byte) (int, error) {
	if len(b) == 0 {
		return 0, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.head = append(t.head, b[:min(len(b), 3-len(t.head))]...)
	var chunk []byte
	if last := len(t.spare) - 1; last >= 0 {
		chunk, t.spare = t.spare[last], t.spare[:last]
	}
	t.chunks = append(t.chunks, append(chunk, b...))
	return len(b), nil
}

func (t *tape) start() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.head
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
	if t.chunk != nil {
		t.spare = append(t.spare, t.chunk[:0])
	}
	t.chunk, t.current, t.chunks = t.chunks[0], t.chunks[0], t.chunks[1:]
	return true
}
