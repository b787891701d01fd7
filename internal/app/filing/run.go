package filing

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"

	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/document/journal"
)

// newJournal is the name of a journal until its plan is safely on disk.
const newJournal = "new.tmp"

// A run is a journal that is being carried out or undone.
type run struct {
	*Target
	*journal.Journal
	number              int
	log                 *os.File
	inboxDir, reviewDir string
}

// begin writes j as the target's next journal.
func (t *Target) begin(j *journal.Journal) (*run, error) {
	last, err := lastJournal(t.dir)
	if err != nil {
		return nil, err
	}
	temporary := filepath.Join(t.dir, stateFolder, newJournal)
	_ = os.Remove(temporary)
	t.step()
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	t.step()
	_, err = file.Write(j.EncodePlan())
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return nil, fmt.Errorf("writing the journal: %w", err)
	}
	t.step()
	if err := os.Rename(temporary, journalPath(t.dir, last+1)); err != nil {
		return nil, err
	}
	if err := errors.Join(atomicfile.SyncFolder(filepath.Dir(temporary)), atomicfile.SyncFolder(t.dir)); err != nil {
		return nil, err
	}
	return t.reopen()
}

// reopen returns the target's latest journal, or ErrNothingToUndo.
func (t *Target) reopen() (*run, error) {
	number, err := lastJournal(t.dir)
	if err != nil {
		return nil, err
	} else if number == 0 {
		return nil, fmt.Errorf("%s: %w", t.dir, ErrNothingToUndo)
	}
	path := journalPath(t.dir, number)
	b, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	j, length, err := journal.Parse(b)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r := &run{Target: t, Journal: j, number: number}
	if r.inboxDir, err = findFolder(t.dir, j.Inbox); err != nil {
		return nil, err
	}
	if r.reviewDir, err = findFolder(t.dir, j.Review); err != nil {
		return nil, err
	}
	if length < len(b) {
		if err := os.Truncate(path, int64(length)); err != nil {
			return nil, err
		}
	}
	r.log, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return r, err
}

// paths returns an entry's places in the inbox and where it is filed.
func (r *run) paths(i int) (inInbox, filedAt string) {
	e, root := r.Entries[i], r.dir
	if e.Unsure {
		root = r.reviewDir
	}
	return filepath.Join(r.inboxDir, filepath.FromSlash(e.From)), filepath.Join(root, filepath.FromSlash(e.To))
}

// checkWay refuses to file an entry through a link.
func (r *run) checkWay(i int) error {
	if r.Entries[i].Unsure {
		return checkWay(r.reviewDir, ".")
	}
	return checkWay(r.dir, path.Dir(r.Entries[i].To))
}

// partial names the copy of an entry that is being written beside path.
func (r *run) partial(i int, path string) string {
	return filepath.Join(filepath.Dir(path), fmt.Sprintf(".doccls-%d-%d-%x.tmp", r.number, i+1, r.Entries[i].Digest[:4]))
}

// record notes an entry's new state. It does not wait for the disk: a line that
// is lost leaves the entry to be judged by its hash.
func (r *run) record(i int, s journal.State) error {
	r.Entries[i].State = s
	return r.append(string(s), strconv.Itoa(i+1))
}

func (r *run) append(words ...string) error {
	r.step()
	if _, err := r.log.Write(journal.AppendLine(nil, words...)); err != nil {
		return fmt.Errorf("writing the journal: %w", err)
	}
	return nil
}

func (r *run) close() error { return errors.Join(r.log.Sync(), r.log.Close()) }
