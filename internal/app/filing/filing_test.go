package filing

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/classifier"
)

var longAgo = time.Date(2001, 2, 3, 4, 5, 6, 0, time.UTC)

// files maps slash-separated paths to contents. A content's first word is the
// label that sortInbox gives it, and "unsure" stays.
type files map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, root string, content files) {
	t.Helper()
	for name, text := range content {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(text), 0o640))
		must(t, os.Chtimes(path, longAgo, longAgo))
	}
}

// snapshot describes everything under root: folders, and files with their
// bytes, modes and times.
func snapshot(t testing.TB, root string) files {
	t.Helper()
	tree := files{}
	must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		name, _ := filepath.Rel(root, path)
		if name = filepath.ToSlash(name); !info.Mode().IsRegular() {
			tree[name+"/"] = ""
			return nil
		}
		text, err := os.ReadFile(path)
		tree[name] = fmt.Sprint(string(text), "|", info.Mode(), info.ModTime().UnixNano())
		return err
	}))
	return tree
}

// contents lists the user's files under root.
func contents(t testing.TB, root string) files {
	t.Helper()
	found := files{}
	for name, description := range snapshot(t, root) {
		if !strings.HasSuffix(name, "/") && !strings.Contains(name, stateFolder+"/") {
			found[name], _, _ = strings.Cut(description, "|")
		}
	}
	return found
}

func equal(t testing.TB, got, want files) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Fatalf("the tree is\n%q, want\n%q", got, want)
	}
}

// A job is one use of sort or undo, as the commands make it.
type job struct {
	inbox, target string
	copy          bool
	// crossDevice fails every rename between folders as another disk would.
	crossDevice bool
	step        func()
}

func newJob(root string) job {
	return job{inbox: filepath.Join(root, "inbox"), target: filepath.Join(root, "out")}
}

func (j job) inject(target *Target) {
	if j.step != nil {
		target.step = j.step
	}
	target.rename = func(from, to string) error {
		if j.crossDevice && filepath.Dir(from) != filepath.Dir(to) {
			return errCrossDevice
		}
		return renameNew(from, to)
	}
}

func (j job) plan() (*Plan, error) {
	inbox, err := Job{Inbox: j.inbox, Into: j.target}.openInbox()
	if err != nil {
		return nil, err
	}
	results, err := byFirstWord(context.Background(), inbox)
	if err != nil {
		return nil, err
	}
	var labels []string
	for _, r := range results {
		if r.Reason == "" {
			labels = append(labels, r.Label)
		}
	}
	return Job{Copy: j.copy}.plan(context.Background(), inbox, NewFolders(labels, false), results)
}

// byFirstWord stands in for a model.
func byFirstWord(_ context.Context, inbox fs.FS) (results []classifier.Decision, err error) {
	err = fs.WalkDir(inbox, ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		text, err := fs.ReadFile(inbox, name)
		r := classifier.Decision{ID: name, Err: err}
		label, _, _ := strings.Cut(string(text), " ")
		switch {
		case err != nil:
			r.Reason = classifier.Unreadable
		case label == "unsure":
			r.Reason = classifier.LowConfidence
		default:
			r.Label = label
		}
		results = append(results, r)
		return nil
	})
	return results, err
}

func (j job) sort(ctx context.Context) (moves []Move, err error) {
	target, err := Create(j.target)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, target.Close()) }()
	j.inject(target)
	if moves, err = target.Resume(ctx); err != nil {
		return nil, err
	}
	plan, err := j.plan()
	if err != nil {
		return nil, err
	}
	err = target.Apply(ctx, plan)
	return append(moves, plan.Moves...), err
}

func (j job) undo() (Undone, error) {
	target, err := Open(j.target)
	if err != nil {
		return Undone{}, err
	}
	j.inject(target)
	u, err := target.Undo(context.Background())
	return u, errors.Join(err, target.Close())
}

// failures joins the reasons of the moves that were not made.
func failures(moves []Move) string {
	var lines []string
	for _, m := range moves {
		if m.Err != nil && !errors.Is(m.Err, errNowhere) {
			lines = append(lines, filepath.Base(m.From)+": "+m.Err.Error())
		}
	}
	return strings.Join(lines, "\n")
}

func (j job) mustSort(t testing.TB) string {
	t.Helper()
	moves, err := j.sort(t.Context())
	must(t, err)
	return failures(moves)
}

func (j job) mustUndo(t testing.TB) string {
	t.Helper()
	u, err := j.undo()
	must(t, err)
	return failures(u.Moves)
}

func says(t testing.TB, got string, wants ...string) {
	t.Helper()
	if len(wants) == 0 && got != "" || len(wants) > 0 && strings.Count(got, "\n") != len(wants)-1 {
		t.Fatalf("got the failures %q, want %q", got, wants)
	}
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Fatalf("got the failures %q, want %q among them", got, want)
		}
	}
}

// eachDisk runs a test with the target on the inbox's disk, and on another.
func eachDisk(t *testing.T, test func(t *testing.T, root string, j job)) {
	for _, crossDevice := range []bool{false, true} {
		t.Run(fmt.Sprint("crossDevice=", crossDevice), func(t *testing.T) {
			root := t.TempDir()
			j := newJob(root)
			j.crossDevice = crossDevice
			test(t, root, j)
		})
	}
}

func TestSortKeepsBytesModesAndTimesAndUndoRestoresTheTree(t *testing.T) {
	eachDisk(t, func(t *testing.T, root string, j job) {
		j.target = filepath.Join(root, "new", "out")
		write(t, j.inbox, files{"a.txt": "tax 1", "deep/b 100%.txt": "rent 2", "c": "unsure 3"})
		before := snapshot(t, root)
		says(t, j.mustSort(t))
		equal(t, contents(t, root), files{"new/out/tax/a.txt": "tax 1", "new/out/rent/b 100%.txt": "rent 2", "inbox/c": "unsure 3"})
		if got, want := snapshot(t, root)["new/out/tax/a.txt"], before["inbox/a.txt"]; got != want {
			t.Errorf("the filed file is %q, want %q", got, want)
		}
		must(t, os.Remove(filepath.Join(j.inbox, "deep")))
		says(t, j.mustUndo(t))
		equal(t, snapshot(t, root), before)
	})
}

func TestPlanChangesNothing(t *testing.T) {
	root := t.TempDir()
	write(t, root, files{"inbox/a": "tax 1"})
	before := snapshot(t, root)
	plan, err := newJob(root).plan()
	must(t, err)
	if want := []Move{{From: filepath.Join(root, "inbox/a"), To: filepath.Join(root, "out/tax/a")}}; !slices.Equal(plan.Moves, want) {
		t.Errorf("planned %v, want %v", plan.Moves, want)
	}
	equal(t, snapshot(t, root), before)
}

func TestClashingNamesAreNumbered(t *testing.T) {
	root, long := t.TempDir(), strings.Repeat("é", 125)
	write(t, root, files{
		"out/tax/a.txt": "old", "out/tax/" + long + ".txt": "old", "out/tax/b.eml.gz": "old",
		"inbox/1/a.txt": "tax 1", "inbox/2/a.txt": "tax 2", "inbox/3/c": "tax 3", "inbox/4/C": "tax 4",
		"inbox/" + long + ".txt": "tax 5", "inbox/b.eml.gz": "tax 6",
	})
	before, j := snapshot(t, root), newJob(root)
	says(t, j.mustSort(t))
	equal(t, contents(t, filepath.Join(root, "out/tax")), files{
		"a.txt": "old", "a (2).txt": "tax 1", "a (3).txt": "tax 2", "c": "tax 3", "C (2)": "tax 4",
		long + ".txt": "old", strings.Repeat("é", 123) + " (2).txt": "tax 5", "b.eml.gz": "old", "b (2).eml.gz": "tax 6",
	})
	says(t, j.mustUndo(t))
	equal(t, snapshot(t, root), before)
}

func TestAFileThatTakesTheNameAtAnyStepIsNeverOverwritten(t *testing.T) {
	eachDisk(t, func(t *testing.T, _ string, j job) {
		lost := 0
		for at := range 14 {
			root, steps, won := t.TempDir(), 0, false
			j.inbox, j.target = filepath.Join(root, "inbox"), filepath.Join(root, "out")
			write(t, root, files{"inbox/a": "tax mine", "out/tax/other": "old"})
			j.step = func() {
				if steps++; steps == at+1 && !exists(filepath.Join(root, "out/tax/a")) {
					write(t, root, files{"out/tax/a": "rival"})
					won = true
				}
			}
			if failed := j.mustSort(t); won {
				lost++
				says(t, failed, "has taken the name")
				equal(t, contents(t, root), files{"inbox/a": "tax mine", "out/tax/a": "rival", "out/tax/other": "old"})
			}
		}
		if lost < 5 {
			t.Errorf("the rival came first at only %d steps", lost)
		}
	})
}

func TestAFileEditedAtAnyStepKeepsItsEdit(t *testing.T) {
	eachDisk(t, func(t *testing.T, _ string, j job) {
		for at := range 14 {
			root, steps, want := t.TempDir(), 0, "tax old"
			j.inbox, j.target = filepath.Join(root, "inbox"), filepath.Join(root, "out")
			write(t, root, files{"inbox/a": want})
			j.step = func() {
				// Once the copy has its name, no check can close the last gap.
				if steps++; steps == at+1 && !exists(filepath.Join(root, "out/tax/a")) && exists(filepath.Join(root, "inbox/a")) {
					want = "tax edited"
					write(t, root, files{"inbox/a": want})
				}
			}
			j.mustSort(t)
			if got := slices.Collect(maps.Values(contents(t, root))); !slices.Equal(got, []string{want}) {
				t.Errorf("edited at step %d, the files hold %q, want %q", at, got, want)
			}
		}
	})
}

func TestHostileLabelsStayInsideTheTarget(t *testing.T) {
	root := t.TempDir()
	folders := map[string]string{
		"../x": "%2E.%2Fx", "..": "%2E.", ".": "%2E", "/etc": "%2Fetc", `..\x`: "%2E.%5Cx", ".doccls": "%2Edoccls",
		"a\nb": "a%0Ab", "\x1b[2J": "%1B[2J", "=1+1": "=1+1", "café": "café", "": "%", "\xff": "%FF",
	}
	want := files{}
	for i, label := range slices.Sorted(maps.Keys(folders)) {
		write(t, root, files{fmt.Sprint("inbox/", i): label + " text"})
		want[fmt.Sprint("out/", folders[label], "/", i)] = label + " text"
	}
	before, j := snapshot(t, root), newJob(root)
	says(t, j.mustSort(t))
	equal(t, contents(t, root), want)
	says(t, j.mustUndo(t))
	equal(t, snapshot(t, root), before)
}

func TestNamesThatWindowsReservesAreEscapedThere(t *testing.T) {
	for label, want := range map[string]string{
		"CON": "%43ON", "nul.txt": "%6Eul.txt", "com1": "%63om1", "LPT²": "%4CPT²", "console": "console", "com10": "com10",
		"c:x": "c%3Ax", "<b>": "%3Cb%3E", "end.": "end%2E", "end ": "end%20",
	} {
		if got := folderName(label, true); got != want {
			t.Errorf("folderName(%q) = %q, want %q", label, got, want)
		}
	}
}

func TestEveryLabelGivesOneVisibleName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom([]string{".", "/", `\`, "\x00", strings.Repeat("é", 90)}), rapid.String()), 0, 6)
		name := folderName(strings.Join(pieces.Draw(t, "label"), ""), rapid.Bool().Draw(t, "windows"))
		if name == "" || len(name) > 255 || name[0] == '.' || strings.ContainsAny(name, "/\\\x00\n") {
			t.Fatalf("got the folder %q", name)
		}
	})
}

func TestAnExistingFolderInNFDIsUsed(t *testing.T) {
	root := t.TempDir()
	write(t, root, files{"inbox/a": "caf\u00e9 1", "out/cafe\u0301/old": "old"})
	says(t, newJob(root).mustSort(t))
	equal(t, contents(t, root), files{"out/cafe\u0301/a": "caf\u00e9 1", "out/cafe\u0301/old": "old"})
}

func TestUndoLeavesAloneAndNamesWhatChanged(t *testing.T) {
	eachDisk(t, func(t *testing.T, root string, j job) {
		write(t, j.inbox, files{"edited": "tax 1", "removed": "tax 2", "taken": "tax 3", "plain": "tax 4"})
		says(t, j.mustSort(t))
		write(t, root, files{"out/tax/edited": "tax 9", "inbox/taken": "new"}) // the same size and time
		must(t, os.Remove(filepath.Join(root, "out/tax/removed")))
		says(t, j.mustUndo(t), "edited: it has changed", "removed: it has been moved or removed", "taken: another file")
		equal(t, contents(t, root), files{"out/tax/edited": "tax 9", "out/tax/taken": "tax 3", "inbox/taken": "new", "inbox/plain": "tax 4"})

		must(t, os.Remove(filepath.Join(root, "inbox/taken")))
		says(t, j.mustUndo(t))
		equal(t, contents(t, root), files{"out/tax/edited": "tax 9", "inbox/taken": "tax 3", "inbox/plain": "tax 4"})
		if _, err := j.undo(); !errors.Is(err, ErrNothingToUndo) {
			t.Errorf("a third undo gave %v", err)
		}
	})
}

func TestCopyingTwiceCopiesOnceAndUndoKeepsTheOnlyCopy(t *testing.T) {
	root := t.TempDir()
	j := newJob(root)
	j.copy = true
	write(t, j.inbox, files{"1/a": "tax 1", "2/a": "tax 2"})
	says(t, j.mustSort(t))
	says(t, j.mustSort(t), "its copy", "its copy")
	equal(t, contents(t, root), files{"inbox/1/a": "tax 1", "inbox/2/a": "tax 2", "out/tax/a": "tax 1", "out/tax/a (2)": "tax 2"})
	must(t, os.Remove(filepath.Join(j.inbox, "2/a")))
	says(t, j.mustUndo(t), "its original")
	equal(t, contents(t, root), files{"inbox/1/a": "tax 1", "out/tax/a (2)": "tax 2"})
}

func TestSortsAreUndoneLastFirstEvenAfterTheTreeHasMoved(t *testing.T) {
	root := t.TempDir()
	j := newJob(filepath.Join(root, "old"))
	write(t, j.inbox, files{"a": "tax 1"})
	says(t, j.mustSort(t))
	write(t, j.inbox, files{"b": "tax 2"})
	says(t, j.mustSort(t))
	says(t, j.mustSort(t)) // finds nothing, and does not count
	must(t, os.Rename(filepath.Join(root, "old"), filepath.Join(root, "new")))
	j = newJob(filepath.Join(root, "new"))
	says(t, j.mustUndo(t))
	equal(t, contents(t, root), files{"new/out/tax/a": "tax 1", "new/inbox/b": "tax 2"})
	says(t, j.mustUndo(t))
	equal(t, contents(t, root), files{"new/inbox/a": "tax 1", "new/inbox/b": "tax 2"})
}

func TestInboxAndTargetMayLieInsideEachOther(t *testing.T) {
	for _, c := range []struct {
		name, inbox, target string
		before, after       files
	}{
		{"equal", "d", "d", files{"d/a": "tax 1", "d/rent/old": "tax 0"}, files{"d/tax/a": "tax 1", "d/rent/old": "tax 0"}},
		{"target inside", "d", "d/out", files{"d/x/a": "tax 1", "d/out/rent/old": "tax 0"}, files{"d/out/tax/a": "tax 1", "d/out/rent/old": "tax 0"}},
		{"inbox is a class", "d/rent", "d", files{"d/rent/a": "tax 1", "d/rent/b": "rent 2"}, files{"d/tax/a": "tax 1", "d/rent/b": "rent 2"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := t.TempDir()
			write(t, root, c.before)
			before, j := snapshot(t, root), job{inbox: filepath.Join(root, c.inbox), target: filepath.Join(root, c.target)}
			j.mustSort(t)
			j.mustSort(t)
			equal(t, contents(t, root), c.after)
			says(t, j.mustUndo(t))
			equal(t, snapshot(t, root), before)
		})
	}
}

func TestASecondSortIsRefusedWhileOneRuns(t *testing.T) {
	j := newJob(t.TempDir())
	write(t, j.inbox, files{"a": "tax 1"})
	first, err := Create(j.target)
	must(t, err)
	_, errSort := j.sort(t.Context())
	_, errUndo := j.undo()
	says(t, fmt.Sprint(errSort, "\n", errUndo), "another doccls", "another doccls")
	must(t, first.Close())
	says(t, j.mustSort(t))
}

func TestACancelledSortIsResumed(t *testing.T) {
	root := t.TempDir()
	j := newJob(root)
	write(t, j.inbox, files{"a": "tax 1", "b": "tax 2"})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	j.step = func() {
		if exists(filepath.Join(root, "out/tax/a")) {
			cancel()
		}
	}
	if _, err := j.sort(ctx); !errors.Is(err, context.Canceled) || !Unfinished(j.target) {
		t.Fatalf("got %v, and unfinished is %v", err, Unfinished(j.target))
	}
	equal(t, contents(t, root), files{"out/tax/a": "tax 1", "inbox/b": "tax 2"})
	says(t, j.mustSort(t))
	says(t, j.mustUndo(t))
	equal(t, contents(t, root), files{"inbox/a": "tax 1", "inbox/b": "tax 2"})
}
