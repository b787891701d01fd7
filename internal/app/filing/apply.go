package filing

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/doccls/doccls/internal/document/journal"
)

var errChanged = errors.New("it changed or went away during the sort")

// Apply journals a plan and carries it out. It sets the Err of each move that
// fails, and goes on. If it returns an error, Resume or Undo can take over.
func (t *Target) Apply(ctx context.Context, p *Plan) error {
	inbox, err := recordFolder(t.dir, p.inbox.dir)
	if err != nil {
		return err
	}
	j := &journal.Journal{Copy: p.copy, Labelled: p.labelled, Inbox: inbox, Created: t.created}
	var moves []*Move
	for i := range p.Moves {
		m := &p.Moves[i]
		if err := ctx.Err(); err != nil {
			return err
		}
		if m.Err == nil {
			m.Err = addEntry(j, p.inbox, *m)
		}
		if m.Err == nil {
			moves = append(moves, m)
		}
	}
	if len(moves) == 0 {
		return nil
	}
	r, err := t.begin(j)
	if err != nil {
		return err
	}
	return r.fileAll(ctx, false, func(i int, err error) { moves[i].Err, moves[i].done = err, err == nil })
}

func addEntry(j *journal.Journal, in *Inbox, m Move) error {
	root := in.target
	if m.unsure {
		root = in.review
	}
	content, errRead := journal.FingerprintOf(m.From)
	from, errFrom := filepath.Rel(in.dir, m.From)
	to, errTo := filepath.Rel(root, m.To)
	if err := errors.Join(errRead, errFrom, errTo); err != nil {
		return err
	}
	e := journal.Entry{Fingerprint: content, From: filepath.ToSlash(from), To: filepath.ToSlash(to), Unsure: m.unsure}
	if !journal.IsBelow(e.From) || !journal.IsBelow(e.To) {
		return errors.New("its name is not allowed on this system")
	}
	if whole, watched := in.batch[e.From]; watched && whole != content.Stamp {
		return errChanged
	}
	if m.unsure && j.Review == "" {
		review, err := recordFolder(in.target, in.review)
		if err != nil {
			return err
		}
		j.Review, j.ReviewCreated = review, countMissing(in.review)
	}
	addFolder(j, in.target, path.Dir(e.To))
	j.Entries = append(j.Entries, e)
	return nil
}

// addFolder lists a folder of the target if it is missing, after those above it.
func addFolder(j *journal.Journal, target, folder string) {
	if folder == "." || exists(filepath.Join(target, filepath.FromSlash(folder))) || slices.Contains(j.Folders, folder) {
		return
	}
	addFolder(j, target, path.Dir(folder))
	j.Folders = append(j.Folders, folder)
}

// Resume finishes the last sort if it was stopped, and returns the moves that
// were outstanding.
func (t *Target) Resume(ctx context.Context) (moves []Move, err error) {
	r, err := t.reopen()
	if errors.Is(err, ErrNothingToUndo) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if !r.Unfinished() {
		return nil, r.log.Close()
	}
	lock, err := r.lockInbox()
	if err != nil {
		return nil, errors.Join(err, r.log.Close())
	}
	defer lock.release()
	err = r.fileAll(ctx, true, func(i int, err error) {
		from, to := r.paths(i)
		moves = append(moves, Move{From: from, To: to, Err: err})
	})
	return moves, err
}

// fileAll files the pending entries, and closes the journal.
func (r *run) fileAll(ctx context.Context, resumed bool, report func(i int, err error)) error {
	for i := range r.Entries {
		if r.Entries[i].State != journal.Pending {
			continue
		}
		err := ctx.Err()
		if err == nil && !exists(r.log.Name()) {
			err = errAway(r.dir)
		}
		if err == nil {
			failure, outcome := r.file(i, resumed), journal.Filed
			if failure != nil {
				outcome = journal.Settled
			}
			report(i, failure)
			err = r.record(i, outcome)
		}
		if err != nil {
			return errors.Join(err, r.close())
		}
	}
	// A sort that moved nothing must not hide the one before it from Undo.
	if !slices.ContainsFunc(r.Entries, func(e journal.Entry) bool { return e.State == journal.Filed }) {
		return r.discard()
	}
	return r.close()
}

// file brings one entry into its class folder, or else leaves it in the inbox.
func (r *run) file(i int, resumed bool) error {
	e := r.Entries[i]
	from, to := r.paths(i)
	if err := r.checkWay(i); err != nil {
		return err
	}
	if err := r.makeFolder(filepath.Dir(to)); err != nil {
		return err
	}
	if err := checkFolder(filepath.Dir(to)); err != nil {
		return err
	}
	if resumed {
		_ = os.Remove(r.partial(i, to))
		if e.HeldBy(to) {
			if r.Copy || !e.Untouched(from) || !e.HeldBy(from) {
				return nil
			}
			return r.finishMove(from, to)
		}
		// It was moved, and has been edited there: that is for Undo to name.
		if !exists(from) && exists(to) {
			return nil
		}
	}
	if !e.Untouched(from) {
		return errChanged
	}
	if r.Copy {
		return r.copyFile(i, from, to)
	}
	return r.moveFile(i, from, to)
}

// discard removes the journal, and the folders made for it that are empty.
func (r *run) discard() error {
	removeEmpty(r.reviewDir, r.ReviewCreated)
	for _, folder := range slices.Backward(r.Folders) {
		r.step()
		if checkWay(r.dir, folder) == nil {
			removeEmpty(filepath.Join(r.dir, filepath.FromSlash(folder)), 1)
		}
	}
	r.created = r.Created
	r.step()
	return errors.Join(r.pruneUnfiled(), r.log.Close(), os.Remove(r.log.Name()))
}
