package filing

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// golden is a journal of version 1, which every release must go on reading. Its
// sort was killed: it had filed one file and given up on one, had moved the third
// without saying so, and had copied the fourth but not removed it.
func golden(t testing.TB) []byte {
	b, err := os.ReadFile("testdata/version1.journal")
	must(t, err)
	return b
}

func goldenTree(t *testing.T) (string, job) {
	root := t.TempDir()
	write(t, root, files{
		"out/.doccls/000001.journal": string(golden(t)),
		"out/tax/a (2).txt":          "tax 1", "out/tax/a.txt": "old",
		"inbox/locked":        "unsure 2",
		"out/café/100% b.pdf": "café 3",
		"out/café/c":          "café 4", "inbox/sub/c": "café 4",
		"inbox/d": "../x 5",
	})
	return root, newJob(root)
}

func TestGoldenJournalIsResumed(t *testing.T) {
	root, j := goldenTree(t)
	says(t, j.mustSort(t))
	equal(t, contents(t, root), files{
		"out/tax/a (2).txt": "tax 1", "out/tax/a.txt": "old", "inbox/locked": "unsure 2",
		"out/café/100% b.pdf": "café 3", "out/café/c": "café 4", "out/%2E.%2Fx/d": "../x 5",
	})
	if Unfinished(j.target) {
		t.Error("the sort is still unfinished")
	}
	says(t, j.mustUndo(t))
}

func TestGoldenJournalIsUndone(t *testing.T) {
	root, j := goldenTree(t)
	says(t, j.mustUndo(t))
	equal(t, contents(t, root), files{
		"inbox/a.txt": "tax 1", "out/tax/a.txt": "old", "inbox/locked": "unsure 2",
		"inbox/100% b.pdf": "café 3", "inbox/sub/c": "café 4", "inbox/d": "../x 5",
	})
	if exists(filepath.Join(root, "out/café")) || exists(filepath.Join(root, "out", stateFolder)) {
		t.Error("a folder that the sort made is still there")
	}
}

func TestPlanIsWrittenAsInTheGoldenJournal(t *testing.T) {
	j, _, err := parseJournal(golden(t))
	must(t, err)
	if got := j.encodePlan(); !bytes.HasPrefix(golden(t), got) {
		t.Errorf("wrote\n%s", got)
	}
}

func TestAJournalWithAnyByteChangedIsRefused(t *testing.T) {
	whole := golden(t)
	for i := range bytes.LastIndexByte(whole, '\n') {
		changed := slices.Clone(whole)
		changed[i] ^= 4
		if _, _, err := parseJournal(changed); err == nil {
			t.Errorf("a change of byte %d was not noticed", i)
		}
	}
}

func TestAJournalIsWholeOnlyFromItsBeginLine(t *testing.T) {
	whole := golden(t)
	planEnd := bytes.Index(whole, []byte("begin 5\n")) + len("begin 5\n")
	for n := range len(whole) {
		if _, _, err := parseJournal(whole[:n]); (err == nil) != (n >= planEnd) {
			t.Errorf("cut to %d bytes: %v", n, err)
		}
	}
}

func TestANewerJournalIsRefusedAndNothingMoves(t *testing.T) {
	root, j := goldenTree(t)
	write(t, root, files{"out/.doccls/000002.journal": "doccls-journal 3\n"})
	before := snapshot(t, root)
	if _, err := j.undo(); err == nil || !strings.Contains(err.Error(), "use a newer one") {
		t.Errorf("got %v", err)
	}
	equal(t, snapshot(t, root), before)
}

func TestAJournalThatLeadsOutOfItsFoldersIsRefused(t *testing.T) {
	for _, e := range []entry{{from: "../a", to: "x/a"}, {from: "/a", to: "x/a"}, {from: "a", to: "../a"}, {from: "a", to: "x/.."}} {
		if _, _, err := parseJournal((&journal{inbox: "in", entries: []entry{e}}).encodePlan()); err == nil {
			t.Errorf("accepted %s to %s", e.from, e.to)
		}
	}
}

// FuzzJournal puts right the checksums, which would hide the rest of the parser.
func FuzzJournal(f *testing.F) {
	f.Add(string(golden(f)))
	f.Fuzz(func(t *testing.T, text string) {
		_, _, _ = parseJournal([]byte(text))
		b := []byte(journalMagic + "2\n")
		for _, line := range strings.Split(text, "\n")[1:] {
			if words, _ := splitLine(line); len(words) > 0 {
				b = appendLine(b, words...)
			}
		}
		j, _, err := parseJournal(b)
		if err != nil {
			return
		}
		j.undoing = false
		for i, e := range j.entries {
			if j.entries[i].state = pending; !strings.HasPrefix(filepath.Join("root", e.from), "root") {
				t.Fatalf("%q leaves the inbox", e.from)
			}
		}
		if again, _, err := parseJournal(j.encodePlan()); err != nil || !reflect.DeepEqual(again, j) {
			t.Fatalf("%+v was read back as %+v, %v", j, again, err)
		}
	})
}

// The sort of the golden journal of version 2 had filed one file, and had moved
// the second without saying so.
func TestGoldenJournalOfVersion2IsResumedAndUndone(t *testing.T) {
	text, err := os.ReadFile("testdata/version2.journal")
	must(t, err)
	parsed, _, err := parseJournal(text)
	must(t, err)
	if got := parsed.encodePlan(); !bytes.HasPrefix(text, got) {
		t.Errorf("wrote\n%s", got)
	}
	for _, resume := range []bool{false, true} {
		root := t.TempDir()
		write(t, root, files{
			"out/.doccls/000001.journal": string(text), "out/money/tax/a.txt": "money/tax 1",
			"to review/b.txt": "unsure 2", "inbox/c.txt": "money 3", "inbox/sub/b.txt": "unsure 4",
		})
		if resume {
			says(t, newJob(root).mustSort(t))
			equal(t, contents(t, root), files{
				"out/money/tax/a.txt": "money/tax 1", "to review/b.txt": "unsure 2", "out/money/c.txt": "money 3", "to review/b (2).txt": "unsure 4",
			})
		}
		says(t, newJob(root).mustUndo(t))
		equal(t, contents(t, root), files{
			"inbox/a.txt": "money/tax 1", "inbox/b.txt": "unsure 2", "inbox/c.txt": "money 3", "inbox/sub/b.txt": "unsure 4",
		})
		if exists(filepath.Join(root, "out/money")) || exists(filepath.Join(root, "to review")) {
			t.Error("a folder that the sort made is still there")
		}
	}
}
