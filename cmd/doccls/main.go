// Doccls classifies documents with string kernels.
//
// Run "doccls demo" to see it work, and "doccls help" for its commands.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/doccls/doccls/encoder"
)

// patience is how long a command has to stop by itself after Ctrl-C, unless
// it asks for more through [app.grace].
const patience = 750 * time.Millisecond

func main() {
	ctx, cancel := context.WithCancel(context.Background())
	a := newApp(os.Stdin, os.Stdout, os.Stderr)
	encoder.Watch(encoder.Downloads{
		Notify:   func(message string) { a.notef("%s", message) },
		Progress: func(done, total int64) { a.progress("downloading, in MB", int(done/1e6), int(total/1e6)) },
	})
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// With SIGPIPE caught, a closed pipe is a write error, and a command unwinds.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		a.outwait(signals, cancel)
		a.stoppers.stop()
		os.Exit(exitInterrupted)
	}()
	os.Exit(a.run(ctx, os.Args[1:]))
}

// outwait cancels the command at the first signal, and returns at the second or
// when its time is up. A command that waits on a read cannot see that it was cancelled.
func (a *app) outwait(signals <-chan os.Signal, cancel func()) {
	<-signals
	cancel()
	select {
	case <-signals:
	case <-time.After(patience + time.Duration(a.grace.Load())):
	}
}
