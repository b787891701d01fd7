package filing

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

var errChanged = errors.New("it changed or went away during the sort")

// Apply journals a plan and carries it out. It sets the Err of each move that
// fails, and goes on. If it returns an error, Resume or Undo can take over.
func (t *Target) Apply(ctx context.Context, p *Plan) error {
	inbox, err := recordInbox(t.dir, p.inbox.dir)
	if err != nil {
		return err
	}
	j := &journal{copy: p.copy, inbox: inbox, created: t.created}
	var moves []*Move
	for i := range p.Moves {
		m := &p.Moves[i]
		if err := ctx.Err(); err != nil {
			return err
		}
		if m.Err == nil {
			m.Err = j.add(p.inbox, *m)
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
	return r.fileAll(ctx, false, func(i int, err error) { moves[i].Err = err })
}

func (j *journal) add(in *Inbox, m Move) error {
	content, errRead := fingerprintOf(m.From)
	from, errFrom := filepath.Rel(in.dir, m.From)
	to, errTo := filepath.Rel(in.target, m.To)
	if err := errors.Join(errRead, errFrom, errTo); err != nil {
		return err
	}
	e := entry{content, filepath.ToSlash(from), filepath.ToSlash(to), pending}
	if !isBelow(e.from) || !isBelow(e.to) {
		return errors.New("its name is not allowed on this system")
	}
	if folder := filepath.Dir(to); !exists(filepath.Dir(m.To)) && !slices.Contains(j.folders, folder) {
		j.folders = append(j.folders, folder)
	}
	j.entries = append(j.entries, e)
	return nil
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
	if !r.unfinished() {
		return nil, r.log.Close()
	}
	err = r.fileAll(ctx, true, func(i int, err error) {
		from, to := r.paths(i)
		moves = append(moves, Move{from, to, err})
	})
	return moves, err
}

// fileAll files the pending entries, and closes the journal.
func (r *run) fileAll(ctx context.Context, resumed bool, report func(i int, err error)) error {
	for i := range r.entries {
		if r.entries[i].state != pending {
			continue
		}
		err := ctx.Err()
		if err == nil {
			failure, outcome := r.file(i, resumed), filed
			if failure != nil {
				outcome = settled
			}
			report(i, failure)
			err = r.record(i, outcome)
		}
		if err != nil {
			return errors.Join(err, r.close())
		}
	}
	// A sort that moved nothing must not hide the one before it from Undo.
	if !slices.ContainsFunc(r.entries, func(e entry) bool { return e.state == filed }) {
		return r.discard()
	}
	return r.close()
}

// file brings one entry into its class folder, or else leaves it in the inbox.
func (r *run) file(i int, resumed bool) error {
	e := r.entries[i]
	from, to := r.paths(i)
	folder := filepath.Dir(to)
	if err := r.makeFolder(folder); err != nil {
		return err
	}
	if err := checkFolder(folder); err != nil {
		return err
	}
	if resumed {
		_ = os.Remove(r.partial(i, to))
		if e.heldBy(to) {
			if r.copy || !e.untouched(from) || !e.heldBy(from) {
				return nil
			}
			return r.finishMove(from, to)
		}
		// It was moved, and has been edited there: that is for Undo to name.
		if !exists(from) && exists(to) {
			return nil
		}
	}
	if !e.untouched(from) {
		return errChanged
	}
	if r.copy {
		return r.copyFile(i, from, to)
	}
	return r.moveFile(i, from, to)
}

// discard removes the journal, and the folders made for it that are empty.
func (r *run) discard() error {
	for _, folder := range r.folders {
		r.step()
		removeEmpty(filepath.Join(r.dir, folder))
	}
	r.Target.created = r.journal.created
	r.step()
	return errors.Join(r.log.Close(), os.Remove(r.log.Name()))
}
