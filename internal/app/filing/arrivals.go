package filing

import (
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/doccls/doccls/internal/document/journal"
)

const (
	// maxBatch bounds the memory of a batch, and how long it locks the target.
	maxBatch = 1000
	// retryAfter is how long a file that could not be read or moved is left alone.
	retryAfter = 5 * time.Minute
)

// Arrivals follow the files of an inbox from one look to the next, and say which
// have stopped changing. They remember only files that are still there.
type arrivals struct {
	inbox  *Inbox
	settle time.Duration
	// applying says that a move is made, and not only planned.
	applying bool
	files    map[string]*arrival
}

type arrival struct {
	journal.Stamp
	// due is when it is to be sorted if it stays as it is; zero once that is done.
	due time.Time
	// reported is the action and reason that were last reported for it.
	reported string
	copied   bool
}

// look lists the inbox, and calls enter before it lists a folder.
func (a *arrivals) look(now time.Time, enter func(dir string)) error {
	found := make(map[string]*arrival)
	err := fs.WalkDir(a.inbox, ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil && name == ".":
			return err
		case name != "." && (isHidden(e.Name()) || isTemporary(e.Name())):
			if e.IsDir() {
				return fs.SkipDir
			}
			return nil
		case err == nil && e.IsDir():
			enter(a.inbox.Path(name))
			return nil
		}
		// A folder that cannot be listed counts as a file, so that it is reported once.
		if info, err := e.Info(); err == nil {
			found[name] = a.files[name]
			if found[name] == nil || found[name].Stamp != journal.StampOf(info) {
				found[name] = &arrival{Stamp: journal.StampOf(info), due: now.Add(a.settle)}
			}
		}
		return nil
	})
	if err == nil {
		a.files = found
	}
	return err
}

// batch returns files that are due. While others are about to be, it holds them
// back a little, so that what arrived together is filed, and undone, together.
func (a *arrivals) batch(now time.Time) map[string]journal.Stamp {
	due, overdue, coming := make(map[string]journal.Stamp), false, false
	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		f := a.files[name]
		switch {
		case f.due.IsZero():
		case f.due.After(now):
			coming = coming || f.due.Sub(now) <= a.settle
		case len(due) == maxBatch:
			return due
		case a.inbox.unfinished(name):
			f.due = now.Add(a.settle)
		default:
			due[name], overdue = f.Stamp, overdue || now.Sub(f.due) >= a.settle/2
		}
	}
	if coming && !overdue {
		return nil
	}
	return due
}

// next returns when the first file is due, or zero if none waits.
func (a *arrivals) next() (first time.Time) {
	for _, f := range a.files {
		if !f.due.IsZero() && (first.IsZero() || f.due.Before(first)) {
			first = f.due
		}
	}
	return first
}

// sorted notes what came of a batch, and returns the outcomes that are news.
func (a *arrivals) sorted(now time.Time, batch map[string]journal.Stamp, outcomes []Outcome) (news []Outcome) {
	byPath := make(map[string]*arrival, len(batch))
	for name := range batch {
		a.files[name].due, byPath[a.inbox.Path(name)] = time.Time{}, a.files[name]
	}
	for _, o := range outcomes {
		f := byPath[o.ID]
		switch {
		case f == nil:
		case o.Err != nil && !f.Matches(o.ID):
			// It was not whole after all, or has been taken away. The next look will tell.
			f.due = now.Add(a.settle)
			continue
		case o.Action == "move" && a.applying:
			// The same file may be put back before the next look.
			*f = arrival{}
		default:
			if o.Err != nil {
				f.due = now.Add(retryAfter)
			}
			if f.reported == o.Action+o.Reason {
				continue
			}
			f.reported, f.copied = o.Action+o.Reason, o.Action == "copy"
		}
		news = append(news, o)
	}
	return news
}

// reconsider makes the files that stayed due again.
func (a *arrivals) reconsider(now time.Time) {
	for _, f := range a.files {
		if f.reported != "" && !f.copied {
			f.due = now
		}
	}
}
