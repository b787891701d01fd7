package corpora

import "io"

const (
	prefetchBlock  = 256 << 10
	prefetchBlocks = 4
)

// A prefetcher reads ahead on a goroutine of its own, so that decompression
// runs beside whatever is done with its output. Its source must never block
// for long, since close waits for it: a file will do, a pipe will not.
type prefetcher struct {
	full, empty chan []byte
	stop        chan struct{}
	err         error // set before full is closed
	block       []byte
	pos         int
}

func prefetch(r io.Reader) *prefetcher {
	p := &prefetcher{
		full:  make(chan []byte, prefetchBlocks),
		empty: make(chan []byte, prefetchBlocks),
		stop:  make(chan struct{}),
	}
	for range prefetchBlocks {
		p.empty <- make([]byte, prefetchBlock)
	}
	go func() {
		defer close(p.full)
		for p.err == nil {
			select {
			case <-p.stop:
				p.err = io.ErrClosedPipe
			case block := <-p.empty:
				size := 0
				for size < len(block) && p.err == nil {
					var n int
					n, p.err = r.Read(block[size:])
					size += n
				}
				p.full <- block[:size]
			}
		}
	}()
	return p
}

func (p *prefetcher) Read(into []byte) (int, error) {
	for p.pos == len(p.block) {
		if p.block != nil {
			p.empty <- p.block[:cap(p.block)]
		}
		var more bool
		p.block, more = <-p.full
		p.pos = 0
		if !more {
			return 0, p.err
		}
	}
	n := copy(into, p.block[p.pos:])
	p.pos += n
	return n, nil
}

// close returns once the goroutine has ended.
func (p *prefetcher) close() {
	close(p.stop)
	for range p.full {
	}
}
