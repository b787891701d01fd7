package main

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/filing"
	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestAMisfiledDocumentChangesNoLaterAnswer(t *testing.T) {
	manual := contentOf(t, filepath.Join(testenv.Root(t), "docs", "filing.md"))
	settings := regexp.MustCompile("(?s)<!-- file: archive.yaml -->\\s+```yaml(.*?)```").FindStringSubmatch(manual)[1]
	withSamples(t)
	noError(t, os.RemoveAll("inbox"))
	fine := func(n int) string {
		return fmt.Sprintf("Penalty notice %d: your car was parked in Mill Lane without a ticket, and you were charged a fine.", n)
	}
	noError(t, fileTree{"archive.yaml": settings, "inbox/fine.txt": fine(1) + " The payment is due.", "later/2.txt": fine(2), "later/3.txt": fine(3)}.write("."))
	answers := func(flags ...string) string {
		invoke(t, exitDone, append([]string{"train", "--config", "archive.yaml"}, flags...)...)
		return invoke(t, exitDone, "classify", "archive.model", "later", "--format", "json").stdout
	}
	before := answers()
	invoke(t, exitDone, "sort", "--config", "archive.yaml", "--apply")
	if !fileExists("mail/billing/fine.txt") {
		t.Fatal("the fine was not taken for a bill")
	}
	if after := answers(); after != before {
		t.Errorf("the answers went from\n%sto\n%s", before, after)
	}
	if answers("--trust-filed") == before {
		t.Error("the guess would change nothing even if it were learned")
	}
	noError(t, os.Mkdir("mail/fines", 0o777))
	noError(t, os.Rename("mail/billing/fine.txt", "mail/fines/fine.txt"))
	mentions(t, answers(), `"label":"fines"`)
}

// fileByHand files as label --into does.
func fileByHand(t *testing.T, inbox, name, label string) {
	answer := func(context.Context, fs.FS) ([]classifier.Decision, error) {
		return []classifier.Decision{{ID: name, Answer: classifier.Answer{Label: label}}}, nil
	}
	job := filing.Job{Inbox: inbox, Into: "home/docs", Apply: true, Warn: func(error) {}}
	_, err := job.Sort(t.Context(), filing.Judge{Folders: filing.NewFolders([]string{label}, true), Answer: answer})
	noError(t, err)
}

func TestOnlyWhatAPersonPlacedIsLearned(t *testing.T) {
	const guess = "home/docs/Money/Tax/new.txt"
	move := func(from, to string) func(*testing.T) { return func(t *testing.T) { noError(t, os.Rename(from, to)) } }
	write := func(files fileTree) func(*testing.T) { return func(t *testing.T) { noError(t, files.write(".")) } }
	for name, c := range map[string]struct {
		then   func(*testing.T)
		data   string
		isUsed bool
	}{
		"left alone":           {write(nil), "home/docs", false},
		"from the parent":      {write(nil), "home", false},
		"from a class folder":  {write(nil), "home/docs/Money", false},
		"the archive is moved": {move("home/docs", "elsewhere"), "elsewhere", false},
		"its folder's renamed": {move("home/docs/Money", "home/docs/Finance"), "home/docs", false},
		"touched":              {func(t *testing.T) { noError(t, os.Chtimes(guess, time.Time{}, time.Unix(1e9, 0))) }, "home/docs", false},
		"through links": {func(t *testing.T) {
			noError(t, os.Mkdir("view", 0o777))
			noError(t, os.Symlink("../home/docs/Money/Tax", "view/a"))
			noError(t, os.Symlink("../home/docs/Car", "view/b"))
		}, "view", false},
		"packed": {func(t *testing.T) {
			file, err := os.Create("backup.zip")
			noError(t, err)
			w := zip.NewWriter(file)
			noError(t, w.AddFS(os.DirFS("home")))
			noError(t, w.Close())
			noError(t, file.Close())
		}, "backup.zip", false},
		"a correction is undone": {func(t *testing.T) {
			fileByHand(t, "home/docs", "Money/Tax/new.txt", "Car")
			invoke(t, exitDone, "undo", "home/docs")
		}, "home/docs", false},
		"moved":    {move(guess, "home/docs/Car/new.txt"), "home/docs", true},
		"renamed":  {move(guess, "home/docs/Money/Tax/2024.txt"), "home/docs", true},
		"replaced": {write(fileTree{guess: "income tax, too"}), "home/docs", true},
		"corrected, and back": {func(t *testing.T) {
			fileByHand(t, "home/docs", "Money/Tax/new.txt", "Car")
			fileByHand(t, "home/docs", "Car/new.txt", "Money/Tax")
		}, "home/docs", true},
		"undone, and labelled": {func(t *testing.T) {
			invoke(t, exitDone, "undo", "home/docs")
			fileByHand(t, "inbox", "new.txt", "Money/Tax")
		}, "home/docs", true},
	} {
		for _, copying := range []string{"--copy=false", "--copy"} {
			t.Run(name+copying, func(t *testing.T) {
				inFolderWith(t, fileTree{
					"home/docs/Money/Tax/1.txt": "income tax", "home/docs/Money/Bank/1.txt": "balance", "home/docs/Car/1.txt": "tyres",
					"inbox/new.txt": "income tax, new",
				})
				invoke(t, exitDone, "train", "home/docs", "--depth", "all", "-o", "m")
				invoke(t, exitDone, "sort", "m", "inbox", "--into", "home/docs", "--apply", copying)
				c.then(t)
				type summary struct {
					Documents int
					Filed     int `json:"filed_guesses"`
				}
				train := func(flag string) summary {
					return decodeLines[summary](t, invoke(t, exitDone, "train", c.data, "--depth", "all", "-o", "m", "--format", "json", flag).stdout)[0]
				}
				got, all := train("--trust-filed=false"), train("--trust-filed")
				if want := (summary{all.Documents - 1, 1}); c.isUsed && got != all || !c.isUsed && got != want || all.Filed > 0 {
					t.Errorf("got %+v, and with --trust-filed %+v", got, all)
				}
			})
		}
	}
}
