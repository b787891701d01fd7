//go:build unix

package main

import (
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
)

// The converter waits on a pipe, so the test says when the request's work ends.
func TestSIGTERMLetsServeFinishItsRequests(t *testing.T) {
	withSamples(t)
	noError(t, syscall.Mkfifo("pipe", 0o600))
	s := serving(t, "mail.model", "--extract", `slow=sh -c "cat pipe"`)
	converter := make(chan error, 1)
	go func() { converter <- stopDuringTheConverter(s) }()
	mentions(t, s.upload(t, http.StatusOK, "/v1/classify", "secret.slow", "secret"), `"label":"delivery"`)
	noError(t, <-converter)
	log, err := io.ReadAll(s.log)
	noError(t, err)
	if err := s.Wait(); err != nil || len(log) > 0 {
		t.Errorf("the server ended with %v, and logged %q", err, log)
	}
	if kept, _ := os.ReadDir(os.Getenv("XDG_CACHE_HOME")); len(kept) > 0 {
		t.Errorf("the cache holds %v", kept)
	}
}

// stopDuringTheConverter gives the converter its text only once the port has closed.
func stopDuringTheConverter(s *served) error {
	pipe, err := os.OpenFile("pipe", os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer pipe.Close() //nolint:errcheck // The answer shows what arrived.
	idle, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		return err
	}
	defer idle.Close() //nolint:errcheck // Nothing was written.
	if err := s.Process.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	_, _ = idle.Read(make([]byte, 1)) // It ends with the port.
	_, err = pipe.WriteString("Where is my parcel?")
	return err
}

// The converter holds a pipe open, so the pipe ends only when the converter does.
func TestServeEndsAConverterWhenTheRequestsTimeIsUp(t *testing.T) {
	withSamples(t)
	noError(t, syscall.Mkfifo("pipe", 0o600))
	s := serving(t, "mail.model", "--timeout", "1s", "--extract-timeout", "1h", "--extract", `slow=sh -c "exec sleep 600 >pipe"`)
	ended := make(chan error, 1)
	go func() {
		_, err := os.ReadFile("pipe")
		ended <- err
	}()
	mentions(t, s.upload(t, http.StatusServiceUnavailable, "/v1/classify", "a.slow", "x"), "--timeout")
	noError(t, <-ended)
	mentions(t, s.upload(t, http.StatusOK, "/v1/classify", "a.md", "*parcel*"), "delivery")
}

func TestServeFollowsItsModelAndOutlivesDamageToIt(t *testing.T) {
	withSamples(t)
	earlier, later := contentOf(t, "mail.model"), trained(t, "recent")
	s := serving(t, "mail.model")
	ask := func() string { return s.call(t, http.StatusOK, "/v1/classify", "", `{"text":"Where is my parcel?"}`) }
	logs := func(phrase string) {
		for line := ""; !strings.Contains(line, phrase); {
			var err error
			line, err = s.log.ReadString('\n')
			noError(t, err)
		}
	}
	want := ask()
	for i, harm := range []func() error{
		func() error {
			return os.WriteFile("mail.model", []byte(later[:len(later)/2]+earlier[len(later)/2:]), 0o666)
		},
		func() error { return os.Truncate("mail.model", 0) },
		func() error { return os.Remove("mail.model") },
	} {
		noError(t, harm())
		logs("keeping the earlier model")
		if got := ask(); got != want {
			t.Errorf("after harm %d: got %s, want %s", i, got, want)
		}
	}
	noError(t, fileTree{"mail.model": later, "a.jsonl": `{"id":1,"text":"Where is my parcel?"}`}.write("."))
	logs("Loaded the new")
	if got, now := ask(), invoke(t, exitDone, "classify", "data.model", "a.jsonl", "--format", "json").stdout; got != now || got == want {
		t.Errorf("with the new model: got %s, want %s", got, now)
	}
}
