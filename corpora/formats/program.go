package formats

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A program is a command that prints the text of a file.
type program struct {
	what    string   // as messages name it
	command []string // as in [Converter]
	env     []string // added to that of this process
}

// run adds what a program prints to out. The program gets a copy of the content under a
// fixed name, so that a file can come from an archive or a mail, and its own name
// is never taken for an option.
func (x *extraction) run(p program, ext string, content io.Reader, out *pendingText) error {
	x.set.running.RLock()
	defer x.set.running.RUnlock()
	if err := x.set.life.Err(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "doccls-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	input, err := os.Create(filepath.Join(dir, "input."+ext))
	if err != nil {
		return err
	}
	_, err = io.Copy(input, content)
	if err := errors.Join(err, input.Close()); err != nil {
		return err
	}
	return x.runOn(p, input.Name(), out)
}

func (x *extraction) runOn(p program, path string, out *pendingText) error {
	ctx, cancel := context.WithTimeout(x.set.life, x.set.timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, p.command[0], p.arguments(path)...)
	var complaint lastBytes
	cmd.Env = append(os.Environ(), p.env...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = programOutput{out, cancel}, &complaint, time.Second
	isolate(cmd)
	cmd.Cancel = func() error { return killFamily(cmd.Process) }
	err := cmd.Run()
	if err == nil {
		return nil
	}
	if cmd.Process != nil {
		// What it started in the background would go on without its input.
		_ = killFamily(cmd.Process)
	}
	if errors.Is(err, exec.ErrWaitDelay) && ctx.Err() == nil {
		return nil
	}
	if cmd.ProcessState != nil && !cmd.ProcessState.Exited() {
		// A service manager signals a whole family, and the program may be the first to hear.
		select {
		case <-ctx.Done():
		case <-time.After(100 * time.Millisecond):
		}
	}
	switch said := bytes.TrimSpace(complaint); {
	case x.set.life.Err() != nil:
		return x.set.life.Err()
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return tooSlow(p.what, x.set.timeout)
	case len(said) > 0:
		return fmt.Errorf("%s failed: %w: %q", p.what, err, said)
	}
	return fmt.Errorf("%s failed: %w", p.what, err)
}

func (p program) arguments(path string) (args []string) {
	for _, arg := range p.command[1:] {
		args = append(args, strings.ReplaceAll(arg, "{}", path))
	}
	if slices.Equal(args, p.command[1:]) {
		args = append(args, path)
	}
	return args
}

// programOutput stops a program that prints more text than is allowed.
type programOutput struct {
	text *pendingText
	kill func()
}

func (o programOutput) Write(p []byte) (int, error) {
	if o.text.add(p); o.text.full {
		o.kill()
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (l *lastBytes) Write(p []byte) (int, error) {
	b := append(*l, p...)
	*l = b[max(0, len(b)-300):]
	return len(p), nil
}
