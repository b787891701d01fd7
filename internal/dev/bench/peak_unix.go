//go:build unix

package bench

import (
	"os"
	"runtime"
	"syscall"
)

func peakMiB(p *os.ProcessState) float64 {
	used, ok := p.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0
	}
	if runtime.GOOS == "darwin" { // It counts bytes, and the others KiB.
		return float64(used.Maxrss) / (1 << 20)
	}
	return float64(used.Maxrss) / (1 << 10)
}
