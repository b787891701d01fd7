//go:build !unix

package formats

import (
	"os"
	"os/exec"
	"strconv"
)

func isolate(*exec.Cmd) {}

// killFamily ends a process with all that it has started.
func killFamily(p *os.Process) error {
	// Once it has been waited for, its id may be another's.
	if err := p.WithHandle(func(uintptr) {}); err != nil {
		return p.Kill()
	}
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run()
	return p.Kill()
}
