package main

import "sync"

// stoppers end what must not outlive a command, such as the programs that it
// has started. They run when it is interrupted, and before it returns.
type stoppers struct {
	mu      sync.Mutex
	all     []func()
	stopped bool
}

func (s *stoppers) add(stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = append(s.all, stop)
	if s.stopped {
		stop()
	}
}

func (s *stoppers) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	for _, stop := range s.all {
		stop()
	}
}
