//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/doccls/doccls/corpora"
)

// A labelling is "doccls label", running, to be called as its page does.
type labelling struct {
	*process
	t   *testing.T
	url string
}

type labelReply struct {
	Error string
	Card  *struct {
		Number    int
		ID, Label string
	}
}

func startLabelling(t *testing.T, args ...string) *labelling {
	t.Helper()
	p := startProcess(t, append([]string{"label", "-o", "labels.jsonl", "--no-browser"}, args...)...)
	url, err := p.lines.ReadString('\n')
	if err != nil {
		t.Fatalf("%v: %s", p.Wait(), &p.stderr)
	}
	return &labelling{p, t, strings.TrimSpace(url)}
}

func (l *labelling) try(call, body string) (reply labelReply, err error) {
	response, err := http.Post(l.url+call, "application/json", strings.NewReader(body))
	if err != nil {
		return reply, err
	}
	defer response.Body.Close() //nolint:errcheck // It was only read.
	return reply, json.NewDecoder(response.Body).Decode(&reply)
}

func (l *labelling) call(call, body string) labelReply {
	l.t.Helper()
	reply, err := l.try(call, body)
	noError(l.t, err)
	return reply
}

func answerBody(shown labelReply, label string) string {
	return fmt.Sprintf(`{"number":%d,"verdict":{"label":%q,"new":true,"was":%q}}`, shown.Card.Number, label, shown.Card.Label)
}

func (l *labelling) stop(status int) string {
	l.t.Helper()
	noError(l.t, l.Process.Signal(os.Interrupt))
	l.ends(l.t, status)
	return l.stderr.String()
}

func storedLabels(t *testing.T) map[string]string {
	t.Helper()
	labels := map[string]string{}
	for doc, err := range (corpora.Reader{Unlabelled: true}).Open("labels.jsonl") {
		noError(t, err)
		labels[doc.ID] = doc.Labels[0]
	}
	return labels
}

func TestKillingLabelLosesNoConfirmedAnswer(t *testing.T) {
	var pile strings.Builder
	for i := range 40 {
		fmt.Fprintln(&pile, i, strings.Repeat("long enough to span blocks ", 160))
	}
	inFolderWith(t, fileTree{"pile.txt": pile.String()})
	confirmed, answers := map[string]string{}, 0
	for round := range 6 {
		l := startLabelling(t, "pile.txt", "--lines")
		var unconfirmed, itsLabel string
		for first := true; ; first = false {
			// After the first 40, each answer is a correction.
			shown, err := l.try("show", fmt.Sprintf(`{"number":%d}`, answers%40))
			if err != nil {
				break
			}
			answers++
			unconfirmed, itsLabel = shown.Card.ID, fmt.Sprint("class ", answers%3)
			reply, err := l.try("answer", answerBody(shown, itsLabel))
			if err != nil {
				break
			} else if reply.Error != "" {
				t.Fatal(reply.Error)
			}
			confirmed[unconfirmed] = itsLabel
			if first {
				time.AfterFunc(time.Duration(round*round)*time.Millisecond, func() { _ = l.Process.Kill() })
			}
		}
		l.ends(t, -1)
		stored := storedLabels(t)
		if stored[unconfirmed] == itsLabel { // It reached the disk, and the reply did not leave.
			confirmed[unconfirmed] = itsLabel
		}
		for id, label := range confirmed {
			if stored[id] != label {
				t.Fatalf("round %d: %s was confirmed as %q, and is stored as %q", round, id, label, stored[id])
			}
		}
	}
}

func TestLabelSavesTheModelThatTrainMakesOfItsAnswers(t *testing.T) {
	withSamples(t)
	columns := []string{"--text-column", "subject", "--text-column", "body"}
	l := startLabelling(t, append(columns, "tickets.csv", "--labelled", "recent")...)
	mentions(t, invoke(t, exitFailed, "label", "inbox", "-o", "labels.jsonl").stderr, "labels.jsonl: another doccls is labelling")
	shown := l.call("next", "{}")
	for _, label := range []string{"billing", "bug", "typo"} {
		shown = l.call("answer", answerBody(shown, label))
	}
	l.call("class", `{"naming":{"was":"typo","class":"new"}}`)
	l.call("save", "{}") // Stopping waits for it.
	mentions(t, l.stop(exitDone), "Labelled 3 of 200 documents")
	invoke(t, exitDone, append([]string{"train", "recent", "labels.jsonl", "--unlabelled", "tickets.csv", "-o", "again.model"}, columns...)...)
	if contentOf(t, "labels.model") != contentOf(t, "again.model") || !slices.Contains(labelsOf(t, "labels.model"), "new") {
		t.Errorf("the models differ, or lack a class: %q", labelsOf(t, "labels.model"))
	}
}

func TestLabelFilesWhenItEndsAndUndoTakesThatBack(t *testing.T) {
	inFolderWith(t, fileTree{
		"mail/a/1.txt": "one", "mail/b/2.txt": "two",
		"mail/in/page.html": "<p>a page</p>", "mail/in/note.eml": "From: a@example.com\nSubject: hello\n\nbody\n",
	})
	args := []string{"mail/in", "--labelled", "mail", "--into", "mail"}
	l := startLabelling(t, args...)
	shown := l.call("answer", answerBody(l.call("show", `{"number":0}`), "a"))
	l.call("answer", answerBody(shown, "c"))
	mentions(t, l.stop(exitDone), "Moved 2 files into mail. To take it back: doccls undo mail")

	l = startLabelling(t, args...)
	l.call("answer", answerBody(l.call("show", `{"number":0}`), "b"))
	mentions(t, l.stop(exitDone), "Moved 1 file")
	files := func() string {
		names, _ := filepath.Glob("mail/[a-z]*/*")
		return strings.Join(names, " ")
	}
	mentions(t, files(), "mail/a/1.txt mail/b/2.txt mail/b/note.eml mail/c/page.html")
	invoke(t, exitDone, "undo", "mail")
	invoke(t, exitDone, "undo", "mail")
	mentions(t, files(), "mail/a/1.txt mail/b/2.txt mail/in/note.eml mail/in/page.html")
}

func TestLabelOpensABrowserLeavesOutItsOwnFileAndReportsAFullDisk(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("stands in for xdg-open")
	}
	inFolderWith(t, fileTree{"short.txt": "short", "tall.txt": strings.Repeat("tall ", 999), "labels.jsonl": `{"doccls_labels":1}` + "\n"})
	bin := t.TempDir()
	noError(t, os.WriteFile(filepath.Join(bin, "xdg-open"), []byte("#!/bin/sh\necho \"$1\" >&3\n"), 0o777))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	opened, opener, err := os.Pipe()
	noError(t, err)
	// A limit on a file's size fails a write part of the way, as a full disk does.
	p := &process{Cmd: exec.CommandContext(t.Context(), "sh", "-c", "ulimit -f 2; exec doccls label . -o labels.jsonl")}
	p.ExtraFiles, p.Stderr = []*os.File{opener}, &p.stderr
	noError(t, p.Start())
	noError(t, opener.Close())
	noError(t, opened.SetDeadline(time.Now().Add(time.Minute)))
	url, err := bufio.NewReader(opened).ReadString('\n')
	noError(t, err)
	l := &labelling{p, t, strings.TrimSpace(url)}
	mentions(t, l.call("answer", `{"number":1}`).Error, "not saved: cannot write labels.jsonl: file too large")
	l.call("answer", answerBody(l.call("show", `{"number":0}`), "a"))
	mentions(t, l.stop(exitDone), "Labelled 1 of 2 documents")
	mentions(t, fmt.Sprint(storedLabels(t)), "map[short.txt:a]")
}

func TestLabelSavesOverNoModelButItsOwnAndKeepsPrivateTextPrivate(t *testing.T) {
	withSamples(t)
	noError(t, os.Rename("mail.model", "labels.model"))
	unrelated := contentOf(t, "labels.model")
	noError(t, os.WriteFile("pile.txt", []byte("my parcel\nmy invoice\n"), 0o600))
	for range 2 {
		l := startLabelling(t, "pile.txt", "--lines")
		for i, label := range []string{"a", "b"} {
			l.call("answer", answerBody(l.call("show", fmt.Sprintf(`{"number":%d}`, i)), label))
		}
		l.call("save", "{}")
		l.stop(exitDone)
	}
	if models, _ := filepath.Glob("*.model"); len(models) != 2 || contentOf(t, "labels.model") != unrelated {
		t.Errorf("labels.model changed, or the models are %q", models)
	}
	for _, path := range []string{"labels.jsonl", "labels-2.model"} {
		if info, err := os.Stat(path); err != nil || info.Mode() != 0o600 {
			t.Errorf("%s: got %v, %v", path, info, err)
		}
	}
}

func TestLabelRefusesWhatWouldHarmAFile(t *testing.T) {
	const rows = `{"text":"a","label":"b"}` + "\n"
	inFolderWith(t, fileTree{"rows.jsonl": rows, "in/a.txt": "a", "blank/a.txt": " "})
	for _, c := range []struct {
		status     int
		args, want string
	}{
		{exitUsage, "in", "-o LABELS.jsonl"},
		{exitUsage, "rows.jsonl -o ./rows.jsonl", "both data and"},
		{exitUsage, "in -o l.model", "--model"},
		{exitUsage, "rows.jsonl -o l.jsonl --into out", "must be folders"},
		{exitUsage, "in -o l.jsonl --into rows.jsonl", "not a folder"},
		{exitFailed, "in -o rows.jsonl", "as --labelled"},
		{exitFailed, "in -o l.jsonl --model rows.jsonl", "rows.jsonl exists and is not a model"},
		{exitFailed, "missing -o l.jsonl", "missing: no such file"},
		{exitFailed, "in -o missing/l.jsonl", "its folder is missing"},
		{exitFailed, "blank -o l.jsonl", "no document with a text"},
	} {
		mentions(t, invoke(t, c.status, append([]string{"label"}, strings.Fields(c.args)...)...).stderr, c.want)
	}
	if contentOf(t, "rows.jsonl") != rows {
		t.Error("rows.jsonl was changed")
	}
}
