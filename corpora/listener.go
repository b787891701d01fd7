package corpora

import (
	"fmt"
	"sync"
)

// A Listener is told what a [Reader] assumed, where data can be read in two ways.
type Listener interface {
	// Warn is called once for each doubt in a pass over the data, with the first
	// file that raised it. Calls do not overlap, but come from any goroutine.
	Warn(doubt error)
}

// mostDoubts bounds the warnings of one pass.
const mostDoubts = 100

// doubts are those that a scan has told its listener.
type doubts struct {
	mu   sync.Mutex
	told map[string]bool
}

// warn tells the listener of a doubt about the file id, which may be empty.
func (s *scan) warn(id string, doubt error) {
	if s.Listener == nil {
		return
	}
	s.doubts.mu.Lock()
	defer s.doubts.mu.Unlock()
	if s.doubts.told[doubt.Error()] || len(s.doubts.told) == mostDoubts {
		return
	}
	s.doubts.told[doubt.Error()] = true
	if id != "" {
		doubt = fmt.Errorf("%s: %w", id, doubt)
	}
	s.Listener.Warn(doubt)
}
