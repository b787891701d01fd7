package filing

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"

	"github.com/doccls/doccls/internal/app/outfile"
	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/document/archive"
	"github.com/doccls/doccls/internal/document/journal"
)

// stateFolder is the folder in a target that holds its journals and its lock.
const stateFolder = archive.StateFolder

// ErrNothingToUndo says that a folder has no journal.
var ErrNothingToUndo = errors.New("no sort to undo")

// A Target is a folder of class folders, locked against any other sort or undo.
// The system lifts the lock when a process dies.
type Target struct {
	dir  string
	lock *flock.Flock
	// created counts the folders, from dir upwards, to remove if they are empty.
	created int
	// lockedInbox is the inbox whose lock this process holds, or "".
	lockedInbox string

	// rename is renameNew, and step is called before each change on disk. Tests
	// put faults there.
	rename func(from, to string) error
	step   func()
}

// Create locks the folder. If it is missing, it is made no more open than the
// folders from which it is to be filled.
func Create(dir string, from ...string) (*Target, error) {
	t := &Target{dir: filepath.Clean(dir), rename: renameNew, step: func() {}}
	var err error
	if t.created = countMissing(t.dir); t.created > 0 {
		err = os.MkdirAll(t.dir, outfile.File{Path: t.dir, From: from}.Mode())
	}
	if err == nil {
		err = t.takeLock()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, atomicfile.Cause(err))
	}
	return t, nil
}

// Open locks a folder that has been sorted into.
func Open(dir string) (*Target, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, atomicfile.Cause(err))
	}
	if _, err := os.Lstat(filepath.Join(dir, stateFolder)); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", dir, ErrNothingToUndo)
	}
	return Create(dir)
}

func (t *Target) takeLock() error {
	state := filepath.Join(t.dir, stateFolder)
	if err := os.Mkdir(state, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	// NFS gives an exclusive lock only on a file that is open for writing. Another
	// user's file may have to be locked without that.
	var locked bool
	var err error
	for _, access := range []int{os.O_RDWR, os.O_RDONLY} {
		t.lock = flock.New(filepath.Join(state, "lock"), flock.SetFlag(os.O_CREATE|access), flock.SetPermissions(0o666))
		if locked, err = t.lock.TryLock(); !errors.Is(err, fs.ErrPermission) {
			break
		}
	}
	// Its last holder may have removed the file after it was opened here.
	if err != nil || locked && isCurrent(t.lock) {
		return err
	}
	_ = t.lock.Unlock()
	return fmt.Errorf("another doccls is sorting into this folder or undoing a sort; %w", ErrBusy)
}

// Close lifts the lock. With no journal left, it leaves nothing of its own.
func (t *Target) Close() error {
	state := filepath.Dir(t.lock.Path())
	_ = os.Remove(filepath.Join(state, newJournal))
	t.step()
	var err error
	if runtime.GOOS == "windows" { // where a file can be removed only if nobody has it open
		err = t.lock.Unlock()
		_ = os.Remove(t.lock.Path())
	} else {
		_ = os.Remove(t.lock.Path())
		err = t.lock.Unlock()
	}
	removeEmpty(state, 1+t.created)
	return err
}

// lastJournal returns the number of the latest journal in a target, or 0.
func lastJournal(dir string) (last int, err error) {
	entries, err := os.ReadDir(filepath.Join(dir, stateFolder))
	for _, e := range entries {
		last = max(last, journal.Number(e.Name()))
	}
	return last, err
}

func journalPath(dir string, number int) string {
	return filepath.Join(dir, stateFolder, journal.Name(number))
}

// Unfinished reports whether the last sort into dir was stopped before its end.
// It changes nothing and needs no lock.
func Unfinished(dir string) bool {
	number, _ := lastJournal(dir)
	b, _ := os.ReadFile(journalPath(dir, number))
	j, _, err := journal.Parse(b)
	return err == nil && j.Unfinished()
}
