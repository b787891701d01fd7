package bench

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// A usage is what one whole process took.
type usage struct {
	seconds float64
	cpu     float64 // seconds, of the user and the system
	peakMiB float64 // 0 where the system does not tell
}

// measure runs a command to its end. A nil stdout is the null device.
func measure(ctx context.Context, stdout io.Writer, command ...string) (usage, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return usage{}, fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	p := cmd.ProcessState
	return usage{time.Since(start).Seconds(), (p.UserTime() + p.SystemTime()).Seconds(), peakMiB(p)}, nil
}

// forgetPeak gives back this process's memory. Linux starts a child's peak at its
// parent's, which would hide a smaller one.
func forgetPeak() {
	debug.FreeOSMemory()
	if runtime.GOOS == "linux" {
		_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // Without it, a peak may be too high.
	}
}

// Build compiles the doccls command into dir, as a release is, and returns its path.
func Build(ctx context.Context, dir string) (string, error) {
	binary := filepath.Join(dir, "doccls")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	cmd := exec.CommandContext(ctx, "go", "build", "-o", binary, "github.com/doccls/doccls/cmd/doccls")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building doccls: %w\n%s", err, out)
	}
	return binary, nil
}

// splits returns the paths of a corpus's train and test.
func splits(corpus string) (train, test string, err error) {
	items, err := os.ReadDir(corpus)
	if err != nil {
		return "", "", err
	}
	var paths [2]string
	for i, split := range []string{"train", "test"} {
		var found []string
		for _, item := range items {
			if stem, _, _ := strings.Cut(item.Name(), "."); stem == split {
				found = append(found, item.Name())
			}
		}
		if len(found) != 1 {
			return "", "", fmt.Errorf("%s: expected one %s or %s.*, found %q", corpus, split, split, found)
		}
		paths[i] = filepath.Join(corpus, found[0])
	}
	return paths[0], paths[1], nil
}

func median(xs []float64) float64 {
	xs = slices.Sorted(slices.Values(xs))
	return (xs[(len(xs)-1)/2] + xs[len(xs)/2]) / 2
}
