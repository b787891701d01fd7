package web

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	maxHeader     = 64 << 10
)

// Timeouts are the time for a request to arrive, and that for it to be answered.
type Timeouts struct{ Arrival, Answer time.Duration }

// Grace is the longest that [Serve] goes on after its context has ended.
func (t Timeouts) Grace() time.Duration { return t.Arrival + t.Answer + time.Second }

// Serve answers on listener until ctx ends. It then takes no new request, and
// returns nil once those under way are finished, or [Timeouts.Grace] has passed.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, timeouts Timeouts) error {
	var unused unusedConnections
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: min(timeouts.Arrival, headerTimeout),
		ReadTimeout:       timeouts.Arrival,
		WriteTimeout:      timeouts.Grace(),
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeader,
		ConnState:         unused.track,
		ErrorLog:          log.New(io.Discard, "", 0), // It may quote a request.
	}
	server.RegisterOnShutdown(unused.close)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeouts.Grace())
	defer cancel()
	if server.Shutdown(last) != nil {
		return server.Close()
	}
	return nil
}

// unusedConnections have not sent a request yet. Browsers open such ones in
// advance, and Shutdown would wait five seconds for them.
type unusedConnections struct{ set sync.Map }

func (u *unusedConnections) track(conn net.Conn, state http.ConnState) {
	if state == http.StateNew {
		u.set.Store(conn, nil)
	} else {
		u.set.Delete(conn)
	}
}

func (u *unusedConnections) close() {
	for conn := range u.set.Range {
		_ = conn.(net.Conn).Close() // Nothing was written.
	}
}

// File answers with a text that is part of the program, such as a page or its script.
func File(contentType, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType+"; charset=utf-8")
		_, _ = io.WriteString(w, text) // The client has gone.
	}
}
