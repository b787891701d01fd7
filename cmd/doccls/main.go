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
)

// patience is how long a command has to stop by itself after Ctrl-C, unless
// it asks for more through [app.grace].
const patience = 750 * time.Millisecond

func main() {
	ctx, cancel := context.WithCancel(context.Background())
	a := newApp(os.Stdin, os.Stdout, os.Stderr)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// With SIGPIPE caught, a closed pipe is a write error, and a command unwinds.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		cancel()
		// A command that waits on a read cannot see that it was cancelled.
		select {
		case <-signals:
		case <-time.After(patience + time.Duration(a.grace.Load())):
		}
		a.stoppers.stop()
		os.Exit(exitInterrupted)
	}()
	os.Exit(a.run(ctx, os.Args[1:]))
}
