//go:build unix

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// shell runs a command line, and returns its exit status and standard error.
func shell(t *testing.T, line string) (int, string) {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "sh", "-c", "ulimit -f 4000; "+line)
	cmd.Stderr = &stderr
	return exitCode(cmd.Run()), stderr.String()
}

func TestNoOutputIsItsOwnInput(t *testing.T) {
	withSamples(t)
	rows := contentOf(t, "test.jsonl")
	noError(t, fileTree{"shards/a.jsonl": rows}.write("."))
	noError(t, os.Link("shards/a.jsonl", "a.jsonl"))
	for _, line := range []string{
		"filter mail.model - --keep billing -o a.jsonl < a.jsonl",
		"filter mail.model - --keep billing --rest a.jsonl < a.jsonl",
		"filter mail.model a.jsonl --keep billing >> a.jsonl",
		"filter mail.model test.jsonl --keep billing --rest a.jsonl >> a.jsonl",
		"filter mail.model - --keep billing < a.jsonl >> a.jsonl",
		"filter mail.model a.jsonl --keep billing --rest /dev/fd/3 3>> a.jsonl",
		"classify mail.model a.jsonl >> a.jsonl",
		"classify mail.model --lines < a.jsonl >> a.jsonl",
		"export a.jsonl --model mail.model >> a.jsonl",
		"eval mail.model - --report a.jsonl < a.jsonl",
	} {
		if status, stderr := shell(t, "doccls "+line); status != exitUsage || contentOf(t, "a.jsonl") != rows {
			t.Fatalf("%s: exit status %d, or the input changed: %s", line, status, stderr)
		}
	}
}

func TestAFoldersFileThatTakesStandardOutputIsNotRead(t *testing.T) {
	withSamples(t)
	rows := strings.Repeat(contentOf(t, "test.jsonl"), 30)
	noError(t, fileTree{"shards/a.jsonl": rows}.write("."))
	status, stderr := shell(t, "doccls text shards --format json > shards/z.jsonl")
	out := contentOf(t, "shards/z.jsonl")
	if status != exitDone || strings.Count(out, "\n") != strings.Count(rows, "\n") {
		t.Errorf("exit status %d, and %d rows: %s", status, strings.Count(out, "\n"), stderr)
	}
	status, stderr = shell(t, "doccls filter mail.model shards --keep billing >> shards/z.jsonl")
	mentions(t, stderr, "z.jsonl: standard output goes to it")
	if status != exitFailed || contentOf(t, "shards/z.jsonl") != out {
		t.Errorf("exit status %d, or the input changed", status)
	}
}

func TestNoOutputReplacesAFileOfAnotherKind(t *testing.T) {
	withSamples(t)
	others := fileTree{"old": contentOf(t, "mail.model"), "letter": "%PDF-1.4", "photo": "\x89PNG\r\n\x1a\n\x00\x00", "notes": "Call Ann.\n", "answers": `{"doccls_labels":1}` + "\n"}
	noError(t, others.write("."))
	for _, line := range []string{"eval mail.model test.jsonl --report", "filter mail.model test.jsonl --keep billing -o", "filter mail.model test.jsonl --keep billing --rest"} {
		for name, content := range others {
			if status, stderr := shell(t, "doccls "+line+" "+name); status == exitDone || contentOf(t, name) != content {
				t.Errorf("%s %s: exit status %d, or the file changed: %s", line, name, status, stderr)
			}
		}
		for range 2 { // Its own kind it does replace.
			invoke(t, exitDone, append(strings.Fields(line), "own.gz")...)
		}
		noError(t, os.Remove("own.gz"))
	}
}

func TestNoOutputIsMoreReadableThanItsSource(t *testing.T) {
	withSamples(t)
	defer syscall.Umask(syscall.Umask(0o022))
	noError(t, fileTree{"a.jsonl": contentOf(t, "test.jsonl"), "e.yaml": "data: [{train: [a.jsonl], test_share: 0.5}]\nkernel: [words(1)]\n"}.write("."))
	for line, outputs := range map[string]string{
		"train a.jsonl --kernel 'gaussian(norm(words(1)), sigma=1)' -o m": "m",
		"calibrate mail.model a.jsonl -o new.model":                       "new.model",
		"eval mail.model a.jsonl --report r.html":                         "r.html",
		"filter mail.model - --keep billing -o k --rest r < a.jsonl":      "k r",
		"filter mail.model a.jsonl --keep billing -o kept/":               "kept/a.jsonl",
		"experiment e.yaml -o x":                                          "x/report.html x/answers.csv x/best.model",
	} {
		for _, mode := range []fs.FileMode{0o644, 0o600} { // The second run replaces the first one's files.
			noError(t, os.Chmod("a.jsonl", mode))
			if status, stderr := shell(t, "doccls "+line); status != exitDone {
				t.Fatalf("%s: exit status %d: %s", line, status, stderr)
			}
			for path := range strings.FieldsSeq(outputs) {
				if info, err := os.Stat(path); err != nil || info.Mode() != mode {
					t.Errorf("%s: %s of a source of mode %v is %v, %v", line, path, mode, info.Mode(), err)
				}
			}
		}
	}
}

func TestANewArchiveIsNoMoreOpenThanItsInbox(t *testing.T) {
	withSamples(t)
	defer syscall.Umask(syscall.Umask(0o022))
	for archive, mode := range map[string]fs.FileMode{"open": 0o755, "closed": 0o700} {
		noError(t, fileTree{"new/a.txt": "refund my invoice"}.write("."))
		noError(t, os.Chmod("new/a.txt", 0o644))
		noError(t, os.Chmod("new", mode))
		invoke(t, exitDone, "sort", "mail.model", "new", "--into", archive, "--apply")
		if info, err := os.Stat(archive); err != nil || info.Mode().Perm() != mode {
			t.Errorf("%s is %v, %v", archive, info, err)
		}
	}
}
