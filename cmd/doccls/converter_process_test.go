//go:build unix

package main

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// The converter's child holds a pipe open, so the pipe ends only when the child does.
func TestASignalDuringAConverterEndsItAndTheCommand(t *testing.T) {
	withSamples(t)
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	noError(t, syscall.Mkfifo("pipe", 0o600))
	noError(t, os.Mkdir("waiting", 0o700))
	noError(t, os.WriteFile("waiting/a.slow", nil, 0o600))
	noError(t, os.WriteFile("waiting/b.txt", []byte("refund my card"), 0o600))
	for signal, args := range map[os.Signal][]string{
		os.Interrupt:    {"sort", "mail.model", "waiting", "--into", "filed", "--apply"},
		syscall.SIGTERM: {"text", "waiting/a.slow"},
	} {
		p := startProcess(t, append(args, "--no-cache", "--extract", `slow=sh -c "sleep 600 >pipe & wait"`)...)
		child, err := os.Open("pipe")
		noError(t, err)
		noError(t, p.Process.Signal(signal))
		p.ends(t, exitInterrupted)
		_, err = io.ReadAll(child)
		noError(t, err)
		noError(t, child.Close())
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("%s left %v behind", args[0], left)
		}
		if waiting, _ := filepath.Glob("waiting/[ab].*"); len(waiting) != 2 {
			t.Errorf("%s went on: the inbox holds %q", args[0], waiting)
		}
	}
}
