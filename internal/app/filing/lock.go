package filing

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/doccls/doccls/internal/base/atomicfile"
)

// ErrBusy marks the refusal of a lock that another process holds.
var ErrBusy = errors.New("try again when it has ended")

// An inboxLock keeps other processes from moving the same files. It holds the
// inbox itself, and shares each folder above, so that it also excludes a sort of
// a folder inside or around the inbox. The system lifts it when a process dies.
type inboxLock []*flock.Flock

// lockInbox shares the inbox too if its files are only to be copied.
func lockInbox(dir string, copying bool) (inboxLock, error) {
	resolved, err := realPath(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil // An undo will make it again.
	} else if err != nil {
		return nil, err
	}
	var held inboxLock
	for folder, done := resolved, false; !done; folder, done = filepath.Dir(folder), folder == filepath.Dir(folder) {
		lock := folderLock(folder)
		try := lock.TryRLock
		if folder == resolved && !copying {
			try = lock.TryLock
		}
		locked, err := try()
		switch {
		case locked:
			held = append(held, lock)
		case err == nil:
			held.release()
			return nil, fmt.Errorf("%s: another doccls is sorting or watching this inbox; %w", dir, ErrBusy)
		case folder == resolved: // One above that cannot be opened is no inbox of this user's.
			return nil, fmt.Errorf("%s: %w", dir, atomicfile.Cause(err))
		}
	}
	return held, nil
}

// holds reports whether the inbox is locked, and has not been made anew since.
func (l inboxLock) holds() bool { return len(l) > 0 && isCurrent(l[0]) }

// isCurrent reports whether the file that is locked still has its name.
func isCurrent(lock *flock.Flock) bool {
	held, errHeld := lock.Stat()
	named, errNamed := os.Stat(lock.Path())
	return errHeld == nil && errNamed == nil && os.SameFile(held, named)
}

func (l inboxLock) release() {
	for _, lock := range l {
		_ = lock.Unlock()
	}
}

// lockInbox locks the inbox of a journal, unless this process has done so.
func (r *run) lockInbox() (inboxLock, error) {
	if r.lockedInbox != "" && (placeIn(r.lockedInbox, r.inboxDir) != "" || placeIn(r.inboxDir, r.lockedInbox) != "") {
		return nil, nil
	}
	return lockInbox(r.inboxDir, r.Copy)
}
