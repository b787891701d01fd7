package filing

import (
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/doccls/doccls/internal/document/journal"
)

// Trails returns the files that sorts have moved into class folders of dir, and no
// undo has taken back. Each has the paths where it was before, the oldest first. It
// changes nothing, needs no lock, and passes over a journal that cannot be read.
func Trails(dir string) map[string][]string {
	trails := map[string][]string{}
	last, _ := lastJournal(dir)
	for number := 1; number <= last; number++ {
		b, _ := os.ReadFile(journalPath(dir, number))
		j, _, err := journal.Parse(b)
		if err != nil || j.Copy {
			continue
		}
		r := run{Target: &Target{dir: dir}, Journal: j}
		if r.inboxDir, err = findFolder(dir, j.Inbox); err != nil {
			continue
		}
		for i, e := range j.Entries {
			if from, to := r.paths(i); e.State != journal.Settled && !e.Unsure {
				trails[to] = append(trails[from], from)
				delete(trails, from)
			}
		}
	}
	return trails
}

// Touched returns when a sort or an undo last began or ended in dir.
func Touched(dir string) time.Time {
	info, err := os.Stat(filepath.Join(dir, stateFolder))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// ClassOf returns the label that [NewFolders] gives this folder, such as a/b for a%2Fb.
func ClassOf(folder string, paths bool) string {
	if label, err := url.PathUnescape(folder); err == nil && NewFolders([]string{label}, paths).of(label) == folder {
		return label
	}
	return folder
}
