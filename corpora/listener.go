package corpora

import (
	"fmt"

	"github.com/doccls/doccls/corpora/internal/source"
)

// A Listener is told what a [Reader] assumed, where data can be read in two ways.
type Listener interface {
	// Warn is called once for each doubt in a pass over the data, with the first
	// file that raised it, on the goroutine that loops over the stream.
	Warn(doubt error)
}

// An EncodingGuess is the doubt that a [Listener] is told of when bytes are not
// valid UTF-8 and nothing says what they are. Its field Encoding is the one that
// was taken, by a name for [Reader.Encoding].
type EncodingGuess = source.EncodingGuess

// mostDoubts bounds the warnings of one pass.
const mostDoubts = 100

func warnOnce(listener Listener) source.Warn {
	told := map[string]bool{}
	return func(id string, doubt error) {
		if listener == nil || told[doubt.Error()] || len(told) == mostDoubts {
			return
		}
		if told[doubt.Error()] = true; id != "" {
			doubt = fmt.Errorf("%s: %w", id, doubt)
		}
		listener.Warn(doubt)
	}
}
