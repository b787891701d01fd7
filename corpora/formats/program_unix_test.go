//go:build unix

package formats

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/doccls/doccls/corpora"
)

// The converter's child holds a pipe open, so the pipe ends only when the child does.
func TestAConverterThatIsEndedLeavesNoChildAndNoFile(t *testing.T) {
	for _, stop := range []bool{false, true} {
		pipe, temp := filepath.Join(t.TempDir(), "pipe"), t.TempDir()
		must(t, syscall.Mkfifo(pipe, 0o600))
		t.Setenv("TMPDIR", temp)
		opts := Options{Converters: []Converter{{"doc", []string{"sh", "-c", `sleep 600 >"$0" & wait`, pipe}}}}
		if !stop {
			opts.Timeout = time.Second
		}
		set, done := New(opts), make(chan error)
		go func() {
			_, err := readWith(corpora.Reader{Formats: set}, "a.eml", attachment("a.doc", "x"))
			done <- err
		}()
		child, err := os.Open(pipe)
		must(t, err)
		if stop {
			set.Stop()
		}
		err = <-done
		if _, isSkip := errors.AsType[*corpora.SkipError](err); isSkip == stop || errors.Is(err, context.Canceled) != stop {
			t.Errorf("stop is %v, and the error %v", stop, err)
		}
		_, err = io.ReadAll(child)
		must(t, errors.Join(err, child.Close()))
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("left %v behind", left)
		}
	}
}
