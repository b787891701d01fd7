package filing

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/doccls/doccls/internal/document/journal"
)

// A change is something done to a file since the sort. Unlike an obstacle such
// as a read-only folder, it is not worth a second try.
type change string

func (c change) Error() string { return string(c) }

// errNeverMoved marks an entry that the sort did not reach.
var errNeverMoved = errors.New("never moved")

// Undone says what an undo did.
type Undone struct {
	// Moves lead from the class folders to the inbox.
	Moves []Move
	// Copies says that the sort made copies, which are removed and not moved.
	Copies bool
	// Blocked counts the moves that met an obstacle. If there are any, the
	// journal stays, and the next Undo tries them again.
	Blocked int
}

// Undo takes back the last sort, finished or not. It leaves alone each file that
// has changed since, and gives the reason in that move's Err.
func (t *Target) Undo(ctx context.Context) (u Undone, err error) {
	r, err := t.reopen()
	if err != nil {
		return u, err
	}
	lock, err := r.lockInbox()
	if err != nil {
		return u, errors.Join(err, r.log.Close())
	}
	defer lock.release()
	u.Copies = r.Copy
	resumed := r.Undoing
	if !resumed {
		if err := errors.Join(r.append("undo"), r.log.Sync()); err != nil {
			return u, errors.Join(err, r.close())
		}
	}
	for i := range r.Entries {
		if r.Entries[i].State == journal.Settled {
			continue
		}
		if err := ctx.Err(); err != nil {
			return u, errors.Join(err, r.close())
		}
		failure := r.restore(i, resumed)
		if inInbox, inTarget := r.paths(i); !errors.Is(failure, errNeverMoved) {
			u.Moves = append(u.Moves, Move{From: inTarget, To: inInbox, Err: failure})
		}
		if _, changed := errors.AsType[change](failure); failure != nil && !changed && !errors.Is(failure, errNeverMoved) {
			u.Blocked++
		} else if err := r.record(i, journal.Settled); err != nil {
			return u, errors.Join(err, r.close())
		}
	}
	if u.Blocked > 0 {
		return u, r.close()
	}
	return u, r.discard()
}

// restore takes one entry out of its class folder.
func (r *run) restore(i int, resumed bool) error {
	e := r.Entries[i]
	home, filedAt := r.paths(i)
	_ = os.Remove(r.partial(i, home))
	_ = os.Remove(r.partial(i, filedAt))
	now, err := journal.FingerprintOf(filedAt)
	intact := err == nil && now.Digest == e.Digest
	gone := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	switch {
	case e.State == journal.Pending && !intact && (gone || exists(home)):
		return errNeverMoved
	case gone && e.HeldBy(home):
		return nil
	case gone:
		return change("it has been moved or removed since the sort")
	case err != nil && !errors.Is(err, journal.ErrIrregular):
		return err
	case !intact:
		return change("it has changed since the sort")
	}
	if err := r.checkWay(i); err != nil {
		return err
	}
	switch {
	case (r.Copy || e.State == journal.Pending || resumed && e.Untouched(home)) && e.HeldBy(home):
		// A copy, or a move in either direction that was stopped half way.
		return r.removeTwin(filedAt, home)
	case r.Copy:
		return change(fmt.Sprintf("its original %s has changed or gone since the sort", home))
	}
	if err := r.makeFolder(filepath.Dir(home)); err != nil {
		return err
	}
	return r.moveFile(i, filedAt, home)
}
