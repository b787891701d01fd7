package filing

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// golden is a journal of version 1, which every release must go on reading. Its
// sort was killed: it had filed one file and given up on one, had moved the third
// without saying so, and had copied the fourth but not removed it.
func golden(t testing.TB) []byte {
	b, err := os.ReadFile("../../document/journal/testdata/version1.journal")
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

func TestANewerJournalIsRefusedAndNothingMoves(t *testing.T) {
	root, j := goldenTree(t)
	write(t, root, files{"out/.doccls/000002.journal": "doccls-journal 4\n"})
	before := snapshot(t, root)
	if _, err := j.undo(); err == nil || !strings.Contains(err.Error(), "use a newer one") {
		t.Errorf("got %v", err)
	}
	equal(t, snapshot(t, root), before)
}

// The sort of the golden journal of version 2 had filed one file, and had moved
// the second without saying so.
func TestGoldenJournalOfVersion2IsResumedAndUndone(t *testing.T) {
	text, err := os.ReadFile("../../document/journal/testdata/version2.journal")
	must(t, err)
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
