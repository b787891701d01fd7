package filing

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/doccls/doccls/internal/base/unfiled"
)

// stateFolder is the folder in a target that holds its journals and its lock.
const stateFolder = unfiled.Folder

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

// Create makes the folder if it is missing, and locks it.
func Create(dir string) (*Target, error) {
	t := &Target{dir: filepath.Clean(dir), rename: renameNew, step: func() {}}
	t.created = countMissing(t.dir)
	err := os.MkdirAll(t.dir, 0o777)
	if err == nil {
		err = t.takeLock()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, cause(err))
	}
	return t, nil
}

// Open locks a folder that has been sorted into.
func Open(dir string) (*Target, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, cause(err))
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
	t.lock = flock.New(filepath.Join(state, "lock"), flock.SetPermissions(0o666))
	locked, err := t.lock.TryLock()
	if err != nil {
		return err
	}
	if locked {
		// Its last holder may have removed the file after it was opened here.
		held, errHeld := t.lock.Stat()
		named, errNamed := os.Stat(t.lock.Path())
		if errHeld == nil && errNamed == nil && os.SameFile(held, named) {
			return nil
		}
		_ = t.lock.Unlock()
	}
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
		n, _ := strconv.Atoi(strings.TrimSuffix(e.Name(), ".journal"))
		if e.Name() == filepath.Base(journalPath(dir, n)) {
			last = max(last, n)
		}
	}
	return last, err
}

func journalPath(dir string, number int) string {
	return filepath.Join(dir, stateFolder, fmt.Sprintf("%06d.journal", number))
}

// Unfinished reports whether the last sort into dir was stopped before its end.
// It changes nothing and needs no lock.
func Unfinished(dir string) bool {
	number, _ := lastJournal(dir)
	b, _ := os.ReadFile(journalPath(dir, number))
	j, _, err := parseJournal(b)
	return err == nil && j.unfinished()
}
