package filing

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/document/archive"
	"github.com/doccls/doccls/internal/document/journal"
)

// inFolder makes the test work in a new folder, and returns the usual job there.
func inFolder(t *testing.T, content files) Job {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("inbox", 0o777))
	write(t, ".", content)
	return Job{Inbox: "inbox", Into: "out", Apply: true, Warn: func(err error) { t.Errorf("warned: %v", err) }}
}

func judgeOf(labels ...string) Judge { return Judge{NewFolders(labels, true), true, byFirstWord} }

// brief gives an outcome's name, its action or else reason, and its twin.
func brief(o Outcome) string {
	return filepath.ToSlash(strings.Join(strings.Fields(fmt.Sprint(o.ID, " ", o.Action, " ", o.Reason, " ", o.DuplicateOf)), " "))
}

func sorts(t *testing.T, j Job, judge Judge, want ...string) {
	t.Helper()
	outcomes, err := j.Sort(t.Context(), judge)
	must(t, err)
	var got []string
	for _, o := range outcomes {
		got = append(got, brief(o))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got the outcomes %q, want %q", got, want)
	}
}

func TestPathsAndUnsureFilesAreFiledAndUndone(t *testing.T) {
	for _, review := range []string{"out/new/unsure", "elsewhere/unsure", "inbox/unsure"} {
		j := inFolder(t, files{"inbox/a": "x/y/z 1", "inbox/y": "x 2", "inbox/c": "unsure 3", "inbox/d": "x/../../up 4"})
		j.UnsureInto = review
		before, judge := snapshot(t, "."), judgeOf("x/y/z", "x", "x/../../up")
		sorts(t, j, judge, "inbox/a move", "inbox/c move low_confidence", "inbox/d move", "inbox/y move")
		sorts(t, j, judge)
		equal(t, contents(t, "."), files{
			"out/x/y/z/a": "x/y/z 1", "out/x/y (2)": "x 2", review + "/c": "unsure 3", "out/x/%2E./%2E./up/d": "x/../../up 4",
		})
		says(t, job{target: "out"}.mustUndo(t))
		equal(t, snapshot(t, "."), before)
	}
}

func TestALinkOnTheWayToAClassFolderIsNotFollowed(t *testing.T) {
	j := inFolder(t, files{"inbox/a": "x/y 1", "out/z/b": "old", "outside/c": "old"})
	if err := os.Symlink("../outside", "out/x"); err != nil {
		t.Skip(err)
	}
	before := snapshot(t, ".")
	sorts(t, j, judgeOf("x/y"), "inbox/a stay failed")
	equal(t, snapshot(t, "."), before)
}

func TestNoTwoLabelsShareAFolder(t *testing.T) {
	f := foldersOn("linux", []string{"a%2Fb", "a/b", "100%", "c%2Fd"}, false)
	equal(t, f.byLabel, files{"a/b": "a%2Fb", "a%2Fb": "a%252Fb", "100%": "100%", "c%2Fd": "c%2Fd"})

	piece := rapid.SampledFrom([]string{"a", "A", "/", "%2F", "%25", "%", ".", "%2E", "\u00e9", "e\u0301"})
	label := rapid.Map(rapid.SliceOfN(piece, 0, 3), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		labels := rapid.SliceOfNDistinct(label, 2, 60, rapid.ID).Draw(t, "labels")
		f, seen := foldersOn("darwin", labels, rapid.Bool().Draw(t, "paths")), map[string]bool{}
		for _, label := range labels {
			folder := f.of(label)
			if seen[folded(folder)] || !journal.IsBelow(folder) || strings.Contains("/"+folder, "/.") {
				t.Fatalf("%q has the folder %q", label, folder)
			}
			seen[folded(folder)] = true
		}
	})
}

func TestDuplicatesStayOrAreFiledAndNamed(t *testing.T) {
	// The two long files differ outside their samples.
	long := "tax " + strings.Repeat("x", 20_000)
	j := inFolder(t, files{
		"out/rent/deep/bill": "tax 1", "out/tax/long": long + "1", "out/.trash/gone": "tax 2",
		"inbox/a": "tax 1", "inbox/b": "tax 2", "inbox/c": "tax 2", "inbox/d": long + "2",
	})
	j.DuplicatesStay = true
	sorts(t, j, judgeOf("tax"),
		"inbox/a stay duplicate out/rent/deep/bill", "inbox/b move", "inbox/c stay duplicate out/tax/b", "inbox/d move")
	j.DuplicatesStay = false
	sorts(t, j, judgeOf("tax"), "inbox/a move out/rent/deep/bill", "inbox/c move out/tax/b")
}

func TestAFileIsNoDuplicateOfItself(t *testing.T) {
	for _, c := range [][2]string{{"out", "out"}, {"out/in", "out"}, {"out", "out/filed"}} {
		j := inFolder(t, files{c[0] + "/a": "tax 1"})
		j.Inbox, j.Into, j.DuplicatesStay = c[0], c[1], true
		sorts(t, j, judgeOf("tax"), c[0]+"/a move")
	}
}

func TestACopyThatWasMovedOrRenamedIsNotMadeAgain(t *testing.T) {
	j := inFolder(t, files{"inbox/a": "tax 1", "inbox/b": "tax 2", "inbox/c": "unsure 3", "out/rent/old": "old"})
	j.Copy, j.UnsureInto = true, "review"
	sorts(t, j, judgeOf("tax"), "inbox/a copy", "inbox/b copy", "inbox/c copy low_confidence")
	must(t, os.Rename("out/tax/a", "out/rent/renamed"))
	must(t, os.Rename("out/tax/b", "out/rent/b (2)"))
	must(t, os.Chtimes("out/rent/b (2)", time.Now(), time.Now()))
	sorts(t, j, judgeOf("tax"),
		"inbox/a stay already_filed out/rent/renamed", "inbox/b stay already_filed out/rent/b (2)", "inbox/c stay already_filed review/c")
}

func TestUnfinishedAndEmptyFilesStay(t *testing.T) {
	j := inFolder(t, files{
		"inbox/a.PART": "tax 1", "inbox/b.download/b": "tax 2", "inbox/c": "tax 3", "inbox/c.aria2": "tax 4",
		"inbox/d.tx~": "tax 5", "inbox/e": "", "inbox/part.txt": "tax 6",
	})
	j.UnsureInto = "review"
	sorts(t, j, judgeOf("tax"), "inbox/a.PART stay unfinished", "inbox/b.download/b stay unfinished", "inbox/c stay unfinished",
		"inbox/c.aria2 stay unfinished", "inbox/d.tx~ stay unfinished", "inbox/e stay empty", "inbox/part.txt move")
}

func TestFoldersOfWaitingFilesAreListedButClassFoldersAreNot(t *testing.T) {
	j := inFolder(t, files{"out/in/a": "unsure 1", "out/rent/b": "rent 2", "out/rent/c": "tax 3"})
	j.Inbox, j.UnsureInto = "out/in", "out/to/review"
	sorts(t, j, judgeOf("tax", "rent"), "out/in/a move low_confidence")

	var warning error
	j.Inbox, j.Warn = "out/rent", func(err error) { warning = err }
	sorts(t, j, judgeOf("tax", "rent"), "out/rent/b stay inbox_is_class", "out/rent/c move")
	says(t, fmt.Sprint(warning), "learned as a class")
	if listed, err := archive.ReadUnfiled("out"); !slices.Equal(listed, []string{"in", "to/review"}) {
		t.Errorf("listed %q, %v", listed, err)
	}
	_, err := j.Sort(t.Context(), judgeOf("tax", "to/review"))
	says(t, fmt.Sprint(err), "learned as a class")
}

func TestAnInboxIsSortedByOneAtATime(t *testing.T) {
	j := inFolder(t, files{"inbox/sub/a": "tax 1", "other/b": "tax 2"})
	sorts(t, j, judgeOf("tax"), "inbox/sub/a move")
	j.Inbox, j.Into = "inbox", "second"
	sorts(t, j, Judge{Answer: func(context.Context, fs.FS) ([]classifier.Decision, error) {
		for inbox, refused := range map[string]bool{"inbox": true, "inbox/sub": true, ".": true, "other": false} {
			_, err := Job{Inbox: inbox, Into: "third", Apply: true}.Sort(t.Context(), judgeOf("tax"))
			if errors.Is(err, ErrBusy) != refused {
				t.Errorf("a sort of %s gave %v", inbox, err)
			}
		}
		if _, err := (job{target: "out"}).undo(); !errors.Is(err, ErrBusy) {
			t.Errorf("an undo into the inbox gave %v", err)
		}
		return nil, nil
	}})
	says(t, job{target: "out"}.mustUndo(t))
}

// The files' time is in February 2001.
func TestAFileGoesIntoItsClassesFolderForItsTime(t *testing.T) {
	for want, c := range map[string]struct{ label, folders string }{
		"tax/2001":          {"tax", "tax/2000 tax/2001 tax/2002/01"},
		"tax/2001/02":       {"tax", "tax/1999 tax/2000/11 tax/2000/12"},
		"tax/2001/february": {"tax", "tax/2001/february tax/2001/march"},
		"tax/2001/Feb":      {"tax", "tax/2001/Jan"},
		"tax/2001-02":       {"tax", "tax/2000-12"},
		"2001/tax":          {"tax", "2000/tax 2001/rent"},
		"tax/2001/receipts": {"tax/receipts", "tax/2000/receipts tax/2000/letters"},
		"tax":               {"tax", "tax/2000-2001 tax/forms/2001 rent/2001"},
		"tax/new":           {"tax/new", "tax/2001"},
		"tax/2000":          {"tax/2000", "tax/2000/01 tax/2001"}, // by a model that has such classes
	} {
		j := inFolder(t, files{"inbox/a": c.label + " 1"})
		for folder := range strings.FieldsSeq(c.folders) {
			must(t, os.MkdirAll("out/"+folder, 0o777))
		}
		before, judge := snapshot(t, "."), judgeOf(c.label)
		sorts(t, j, judge, "inbox/a move")
		equal(t, contents(t, "out"), files{want + "/a": c.label + " 1"})
		if paths := judge.Folders.Paths("out", c.label); !slices.Contains(paths, filepath.Join("out", want)) {
			t.Errorf("%s is not among %q", want, paths)
		}
		says(t, job{target: "out"}.mustUndo(t))
		equal(t, snapshot(t, "."), before)
	}
}
