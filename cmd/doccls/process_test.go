//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

// A process is doccls, running, with pipes to it.
type process struct {
	*exec.Cmd
	in     io.WriteCloser
	out    io.ReadCloser
	lines  *bufio.Reader
	stderr strings.Builder
}

func startProcess(t *testing.T, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), "doccls", args...)}
	p.Env, p.Stderr = append(os.Environ(), "GORACE=atexit_sleep_ms=0"), &p.stderr
	var err error
	p.in, err = p.StdinPipe()
	noError(t, err)
	p.out, err = p.StdoutPipe()
	noError(t, err)
	p.lines = bufio.NewReader(p.out)
	noError(t, p.Start())
	hung := time.AfterFunc(time.Minute, func() { _ = p.Process.Kill() })
	t.Cleanup(func() { hung.Stop() })
	return p
}

func (p *process) send(t *testing.T, text string) {
	t.Helper()
	_, err := io.WriteString(p.in, text)
	noError(t, err)
}

func (p *process) receive(t *testing.T) string {
	t.Helper()
	line, err := p.lines.ReadString('\n')
	noError(t, err)
	return line
}

func (p *process) ends(t *testing.T, status int) {
	t.Helper()
	if err := p.Wait(); exitCode(err) != status {
		t.Fatalf("want exit status %d, got %v\n%s", status, err, &p.stderr)
	}
}

// await returns once a condition holds.
func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for began := time.Now(); !done(); time.Sleep(200 * time.Microsecond) {
		if time.Since(began) > time.Minute {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// awaitWork returns once the process has computed for ten more ticks of Linux's
// clock, and at once on a system that does not tell.
func (p *process) awaitWork(t *testing.T) {
	t.Helper()
	path := fmt.Sprintf("/proc/%d/stat", p.Process.Pid)
	if !fileExists(path) {
		return
	}
	ticks := func() int {
		const userTime = 13
		n, err := strconv.Atoi(strings.Fields(contentOf(t, path))[userTime])
		noError(t, err)
		return n
	}
	before := ticks()
	await(t, "the work to begin", func() bool { return ticks() >= before+10 })
}

func noDraftIsLeft(t *testing.T) {
	t.Helper()
	if left, _ := filepath.Glob(".doccls-*"); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}

func TestEachLineIsAnsweredBeforeTheNextIsSent(t *testing.T) {
	withSamples(t)
	for _, format := range []string{"json", "csv", "table"} {
		p := startProcess(t, "classify", "mail.model", "--lines", "--format", format)
		for i, exchange := range [][2]string{{"parcel", "delivery"}, {"", "empty"}, {"refund my card", "billing"}} {
			p.send(t, exchange[0]+"\n")
			if i == 0 && format != "json" {
				mentions(t, p.receive(t), "confidence")
			}
			mentions(t, p.receive(t), exchange[1], fmt.Sprintf("-:%d", i+1))
		}
		noError(t, p.in.Close())
		p.ends(t, exitDone)
	}
}

func TestClosedPipeEndsQuietlyThoughInputGoesOn(t *testing.T) {
	withSamples(t)
	p := startProcess(t, "classify", "mail.model", "--lines")
	p.send(t, "parcel\n")
	p.receive(t)
	noError(t, p.out.Close())
	p.send(t, "parcel\n")
	p.ends(t, exitDone)
	if p.stderr.Len() > 0 {
		t.Errorf("standard error: %s", &p.stderr)
	}
}

func TestCtrlCEndsClassifyWhileItWaitsForInput(t *testing.T) {
	withSamples(t)
	p := startProcess(t, "classify", "mail.model", "--lines")
	p.send(t, "parcel\n")
	p.receive(t)
	noError(t, p.Process.Signal(os.Interrupt))
	p.ends(t, exitInterrupted)
}

// Left alone, each would compare sequences for minutes.
func TestSignalsEndALongKernelComputation(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on a slow kernel")
	}
	withSamples(t)
	p := startProcess(t, "train", "mail", "--kernel", "norm(subsequence(4))", "-o", "slow.model")
	p.ends(t, exitDone)
	for verb, signal := range map[string]os.Signal{"explain": os.Interrupt, "classify": syscall.SIGTERM} {
		p := startProcess(t, verb, "slow.model", "-")
		// This is more than a pipe holds, so the verb is reading by the time it is sent.
		p.send(t, strings.Repeat("where is my parcel ", 20_000))
		noError(t, p.in.Close())
		p.awaitWork(t)
		noError(t, p.Process.Signal(signal))
		p.ends(t, exitInterrupted)
	}
}

func TestCtrlCKeepsTheEarlierModel(t *testing.T) {
	withSamples(t)
	earlier := contentOf(t, "mail.model")
	p := startProcess(t, "train", "-", "-o", "mail.model")
	// This is more than a pipe holds, so train is reading by the time it is sent.
	p.send(t, strings.Repeat(contentOf(t, "train.jsonl"), 20))
	noError(t, p.Process.Signal(os.Interrupt))
	noError(t, p.in.Close())
	p.ends(t, exitInterrupted)
	if contentOf(t, "mail.model") != earlier {
		t.Error("the model changed")
	}
	noDraftIsLeft(t)
}

func TestFullDiskIsReportedAndKeepsTheEarlierModel(t *testing.T) {
	withSamples(t)
	earlier := contentOf(t, "mail.model")
	// A limit on a file's size fails a write part of the way, as a full disk does.
	out, err := exec.Command("sh", "-c", "ulimit -f 2; exec doccls train recent -o mail.model").CombinedOutput()
	mentions(t, string(out), "cannot write mail.model: file too large")
	if exitCode(err) != exitFailed || contentOf(t, "mail.model") != earlier {
		t.Errorf("it ended with %v, or the model changed", err)
	}
	noDraftIsLeft(t)

	if !fileExists("/dev/full") {
		return
	}
	for _, command := range []string{"classify mail.model inbox", "eval mail.model recent", "inspect mail.model", "explain mail.model inbox", "demo", "--help"} {
		out, err := exec.Command("sh", "-c", "exec doccls "+command+" >/dev/full").CombinedOutput()
		if exitCode(err) != exitFailed || string(out) != "doccls: cannot write to standard output: no space left on device\n" {
			t.Errorf("%s: %v: %s", command, err, out)
		}
	}
}

// Training is killed at the first sign that the model's file has changed.
func TestKilledTrainingLeavesAWholeModel(t *testing.T) {
	withSamples(t)
	earlier, later := contentOf(t, "mail.model"), trained(t, "test.jsonl")
	for i := range 10 {
		noError(t, fileTree{"mail.model": earlier}.write("."))
		p, seen := startProcess(t, "train", "test.jsonl", "-o", "mail.model"), earlier
		await(t, "the new model", func() bool { seen = contentOf(t, "mail.model"); return seen != earlier })
		_ = p.Process.Kill()
		_ = p.Wait()
		if got := contentOf(t, "mail.model"); seen != later || got != later {
			t.Fatalf("kill %d saw %d bytes and left %d, and the model has %d", i, len(seen), len(got), len(later))
		}
	}
}

func TestASignalLeavesAVerbTheTimeThatItAsksFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, signals, began := newApp(nil, io.Discard, io.Discard), make(chan os.Signal, 1), time.Now()
		a.grace.Store(int64(time.Hour))
		signals <- syscall.SIGTERM
		if a.outwait(signals, func() {}); time.Since(began) != patience+time.Hour {
			t.Errorf("gave up after %v", time.Since(began))
		}
	})
}

func TestModelMayBeWrittenToAPipe(t *testing.T) {
	withSamples(t)
	for _, path := range []string{"-", "/dev/stdout"} {
		p := startProcess(t, "train", "mail", "-o", path)
		model, err := io.ReadAll(p.out)
		noError(t, err)
		p.ends(t, exitDone)
		if string(model) != contentOf(t, "mail.model") {
			t.Errorf("-o %s writes something other than the model", path)
		}
		mentions(t, p.stderr.String(), "200 documents")
	}
}

// watchedInput notes how many cores the process may use when it is read.
type watchedInput struct{ procs int }

func (w *watchedInput) Read([]byte) (int, error) {
	w.procs = runtime.GOMAXPROCS(0)
	return 0, io.EOF
}

func TestThreadsBoundsTheWholeProcessForOneCommand(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	var input watchedInput
	newApp(&input, io.Discard, io.Discard).run(t.Context(), []string{"text", "-", "--threads", "2"})
	if after := runtime.GOMAXPROCS(0); input.procs != 2 || after != 3 {
		t.Errorf("%d cores during the command and %d after it, want 2 and 3", input.procs, after)
	}
}
