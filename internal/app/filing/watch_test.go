package filing

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/doccls/doccls/internal/document/journal"
)

// clock drives arrivals by a time of its own, with files that settle in 10 s.
type clock struct {
	*testing.T
	arrivals
}

func newClock(t *testing.T, j Job) *clock {
	inbox, err := j.openInbox()
	must(t, err)
	return &clock{t, arrivals{inbox: inbox, settle: 10 * time.Second, applying: j.Apply}}
}

// at looks at the inbox, and requires the batch that is due.
func (c *clock) at(second int, want ...string) map[string]journal.Stamp {
	c.Helper()
	now := longAgo.Add(time.Duration(second) * time.Second)
	must(c, c.look(now, func(string) {}))
	batch := c.batch(now)
	if got := slices.Sorted(maps.Keys(batch)); !slices.Equal(got, want) {
		c.Fatalf("at %d s, %q are due, want %q", second, got, want)
	}
	return batch
}

func TestAFileIsDueOnceItHasStoppedChanging(t *testing.T) {
	c := newClock(t, inFolder(t, files{"inbox/a": "tax", "inbox/sub/b": "tax", "inbox/c.part": "tax", "inbox/.d/e": "tax"}))
	c.at(0)
	write(t, ".", files{"inbox/a": "tax 1"})
	c.at(9)
	c.at(11) // b waits a little for a,
	c.sorted(longAgo, c.at(15, "sub/b"), nil)
	c.sorted(longAgo, c.at(19, "a"), nil)
	c.at(1000)
	must(t, os.RemoveAll("inbox/sub"))
	if c.at(1001); len(c.files) != 1 {
		t.Errorf("remembers %d files, and one is there", len(c.files))
	}
}

func TestAFileThatIsOpenForWritingIsNeitherDueNorSorted(t *testing.T) {
	j := inFolder(t, files{"inbox/a": "tax"})
	c := newClock(t, j)
	file, err := os.OpenFile("inbox/a", os.O_WRONLY, 0)
	must(t, err)
	if !openForWriting("inbox/a") {
		must(t, file.Close())
		t.Skipf("this file system on %s does not tell", runtime.GOOS)
	}
	c.at(0)
	c.at(100)
	sorts(t, j, judgeOf("tax"), "inbox/a stay unfinished")
	must(t, file.Close())
	c.at(200, "a")
}

func TestAFileWrittenToAfterItWasDueIsNotMovedOrReported(t *testing.T) {
	j := inFolder(t, files{"inbox/a": "tax"})
	c := newClock(t, j)
	c.at(0)
	batch := c.at(10, "a")
	write(t, ".", files{"inbox/a": "tax and more"})
	outcomes, err := j.sort(t.Context(), c.inbox.only(batch), judgeOf("tax"))
	must(t, err)
	if news := c.sorted(longAgo, batch, outcomes); len(news) > 0 || !exists("inbox/a") {
		t.Errorf("got %+v", news)
	}
	c.at(11)
	c.at(21, "a")
}

func TestAMovedFileThatIsPutBackIsDueAgainButAPlannedOneIsNot(t *testing.T) {
	for apply, again := range map[bool][]string{true: {"a"}, false: nil} {
		j := inFolder(t, files{"inbox/a": "tax"})
		j.Apply = apply
		c := newClock(t, j)
		c.at(0)
		batch := c.at(10, "a")
		outcomes, err := j.sort(t.Context(), c.inbox.only(batch), judgeOf("tax"))
		must(t, err)
		c.sorted(longAgo, batch, outcomes)
		write(t, ".", files{"inbox/a": "tax"})
		c.at(11)
		c.at(21, again...)
	}
}

func TestWatchReportsAFileOnceAndJudgesItAgainByANewJudge(t *testing.T) {
	j := inFolder(t, files{"inbox/a": "unsure 1"})
	j.DuplicatesStay = true
	isNew := false
	// Each report leads to the next event. Only the system's events can bring a look.
	script := []struct {
		report string
		then   func()
	}{
		{"inbox/a stay low_confidence", func() { write(t, ".", files{"inbox/new/b": "tax 2"}) }},
		{"inbox/new/b move", func() { isNew = true; write(t, ".", files{"inbox/new/c": "tax 2"}) }},
		{"inbox/new/c stay duplicate out/tax/b", func() { isNew = true; write(t, ".", files{"out/rent/a": "unsure 1", "inbox/.wake": ""}) }},
		{"inbox/a stay duplicate out/rent/a", func() {}},
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	err := j.Watch(ctx, Watch{
		Settle: 20 * time.Millisecond, Poll: time.Hour, Started: func() {},
		Judge: func() (Judge, bool) {
			defer func() { isNew = false }()
			return judgeOf("tax"), isNew
		},
		Report: func(outcomes []Outcome) error {
			for _, o := range outcomes {
				if len(script) == 0 || brief(o) != script[0].report {
					t.Fatalf("got %q with %d reports to come", brief(o), len(script))
				}
				script[0].then()
				if script = script[1:]; len(script) == 0 {
					cancel()
				}
			}
			return nil
		},
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("ended with %v, and %d reports to come", err, len(script))
	}
}

// watches runs a watcher through a script. Each step waits for a report or a
// warning that holds its words, and then acts.
func watches(t *testing.T, j Job, script ...step) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	hear := func(news string) {
		if len(script) == 0 || !strings.Contains(news, script[0].words) {
			t.Fatalf("got %q with %d steps to come", news, len(script))
		}
		script[0].then()
		if script = script[1:]; len(script) == 0 {
			cancel()
		}
	}
	j.Warn = func(err error) { hear(err.Error()) }
	err := j.Watch(ctx, Watch{
		Settle: time.Millisecond, Poll: time.Millisecond, Started: func() {},
		Judge: func() (Judge, bool) { return judgeOf("tax"), false },
		Report: func(outcomes []Outcome) error {
			for _, o := range outcomes {
				hear(brief(o))
			}
			return nil
		},
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("ended with %v, and %d steps to come", err, len(script))
	}
}

type step struct {
	words string
	then  func()
}

func TestFilesWaitWhileTheArchivesDriveIsAway(t *testing.T) {
	for _, into := range []string{"mount", "mount/archive"} {
		for _, bare := range []files{{}, {"mount/NOT MOUNTED": ""}, {into + "/stray/a": "left by mistake"}} {
			j := inFolder(t, files{"inbox/a": "tax 1", into + "/rent/old": "old"})
			j.Into = into
			watches(t, j, step{"inbox/a move", func() {
				must(t, errors.Join(os.Rename("mount", "drive"), os.Mkdir("mount", 0o777)))
				write(t, ".", bare)
				write(t, ".", files{"inbox/b": "tax 2"})
			}}, step{"not mounted", func() {
				equal(t, contents(t, "inbox"), files{"b": "tax 2"})
				must(t, errors.Join(os.RemoveAll("mount"), os.CopyFS("mount", os.DirFS("drive")))) // a new device
			}}, step{"inbox/b move", func() {}})
			equal(t, contents(t, into), files{"rent/old": "old", "tax/a": "tax 1", "tax/b": "tax 2"})
		}
	}
}

func TestFilesWaitForADriveThatIsAwayFromTheStart(t *testing.T) {
	for into, learned := range map[string]bool{"mount": true, "mount/archive": false} {
		j := inFolder(t, files{"inbox/a": "tax 1"})
		j.Into, j.IntoWasLearned = into, learned
		must(t, os.Mkdir("mount", 0o777))
		if learned {
			_, err := j.Sort(t.Context(), judgeOf("tax"))
			says(t, fmt.Sprint(err), "not mounted")
		}
		watches(t, j, step{"not mounted", func() {
			equal(t, snapshot(t, "mount"), files{"./": ""})
			write(t, into, files{"rent/old": "old"})
		}}, step{"inbox/a move", func() {}})
	}
}

func TestASortStopsWhenTheArchiveGoesAway(t *testing.T) {
	root := t.TempDir()
	write(t, root, files{"inbox/a": "tax 1", "inbox/b": "rent 2"})
	j := newJob(root)
	j.step = func() {
		if exists(filepath.Join(j.target, "tax/a")) {
			must(t, os.Rename(j.target, filepath.Join(root, "drive")))
		}
	}
	_, err := j.sort(t.Context())
	says(t, fmt.Sprint(err), "not mounted")
	equal(t, contents(t, root), files{"drive/tax/a": "tax 1", "inbox/b": "rent 2"})
}

func TestAnInboxThatIsMadeAnewIsLockedAgain(t *testing.T) {
	j := inFolder(t, files{"inbox/a": "tax 1"})
	watches(t, j, step{"inbox/a move", func() {
		must(t, os.Remove("inbox"))
		write(t, ".", files{"inbox/b": "tax 2"})
	}}, step{"inbox/b move", func() {
		if _, err := j.Sort(t.Context(), judgeOf("tax")); !errors.Is(err, ErrBusy) {
			t.Errorf("a second sort gave %v", err)
		}
	}})
}

func TestAWatcherPollsWhereTheSystemWillNotNotify(t *testing.T) {
	defer func(usual func() (*fsnotify.Watcher, error)) { newNotifier = usual }(newNotifier)
	newNotifier = func() (*fsnotify.Watcher, error) { return nil, syscall.EMFILE }
	watches(t, inFolder(t, files{"inbox/a": "tax 1"}), step{"is looked at every", func() {}},
		step{"inbox/a move", func() { write(t, ".", files{"inbox/b": "tax 2"}) }}, step{"inbox/b move", func() {}})
}
