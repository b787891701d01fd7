//go:build unix

package formats

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate makes a command lead a process group of its own.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// killFamily ends an isolated process with all that it has started.
func killFamily(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGKILL) }
