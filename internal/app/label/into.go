package label

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/filing"
	"github.com/doccls/doccls/internal/base/output"
)

// A move is a file that is not in the folder of its class.
type move struct {
	file *file
	from place
	to   string
}

func (s *session) moves() (moves []move) {
	for _, it := range s.answered {
		for _, f := range it.files {
			if !it.answer.Skip && f.class != it.answer.Label {
				moves = append(moves, move{f, f.place, it.answer.Label})
			}
		}
	}
	return moves
}

// A tally says what fileAll did.
type tally struct {
	moved int
	// journals is how many times "undo" must run to take it all back.
	journals int
	// left says of each file that stayed why it did.
	left []error
}

// summary says it in a sentence or two, for files that went into a folder.
func (f tally) summary(into string) string {
	summary := fmt.Sprintf("Moved %s into %s.", output.Count(f.moved, "file"), into)
	switch {
	case f.journals == 1:
		summary += " To take it back: doccls undo " + output.ShellWord(into)
	case f.journals > 1:
		summary += fmt.Sprintf(" To take it back, run %d times: doccls undo %s", f.journals, output.ShellWord(into))
	}
	return summary
}

// filedSoFar sums up the session's filings that have not been undone.
func (s *session) filedSoFar() (total tally) {
	s.mu.Lock()
	defer s.mu.Unlock()
	journals := map[int]bool{}
	for _, it := range s.answered {
		for _, f := range it.files {
			if f.filing > 0 {
				total.moved++
			}
			for _, p := range append(slices.Clip(f.earlier), f.place) {
				journals[p.filing] = true
			}
		}
	}
	delete(journals, 0)
	total.journals = len(journals)
	return total
}

// fileAll moves the labelled files to the folders of their classes, with one journal
// for the corrections and one for each inbox. Only one may run at a time.
func (s *session) fileAll(ctx context.Context) (filed tally, err error) {
	s.mu.Lock()
	s.locate()
	moves, folders := s.moves(), s.folders()
	s.mu.Unlock()
	byInbox := map[string][]move{}
	for _, m := range moves {
		byInbox[m.from.inbox] = append(byInbox[m.from.inbox], m)
	}
	for _, inbox := range slices.Sorted(maps.Keys(byInbox)) {
		err = errors.Join(err, s.sort(ctx, inbox, folders, byInbox[inbox], &filed))
	}
	return filed, err
}

func (s *session) sort(ctx context.Context, inbox string, folders filing.Folders, moves []move, filed *tally) error {
	byPath := map[string]move{}
	answer := func(context.Context, fs.FS) (results []classifier.Decision, _ error) {
		for _, m := range moves {
			if !m.file.isAt(m.from.path) {
				filed.left = append(filed.left, fmt.Errorf("%s: it has changed or gone since it was read", m.from.path))
				continue
			}
			name := nameIn(inbox, m.from.path)
			byPath[filepath.Join(inbox, name)] = m
			results = append(results, classifier.Decision{ID: name, Answer: classifier.Answer{Label: m.to, Confidence: 1}})
		}
		return results, nil
	}
	// Its warnings are of what a model has learned, and of files that are planned anew.
	job := filing.Job{Inbox: inbox, Into: s.opts.Into, Apply: true, Warn: func(error) {}}
	outcomes, err := job.Sort(ctx, filing.Judge{Folders: folders, Answer: answer})

	s.mu.Lock()
	defer s.mu.Unlock()
	before := filed.moved
	s.filings++
	for _, o := range outcomes {
		m, asked := byPath[o.ID]
		switch {
		case !asked: // It was left over from a sort that was stopped.
		case o.Err != nil:
			filed.left = append(filed.left, fmt.Errorf("%s: %w", o.ID, o.Err))
		case o.Destination != nil:
			m.file.place, m.file.earlier = place{s.opts.Into, *o.Destination, m.to, s.filings}, append(m.file.earlier, m.from)
			filed.moved++
		case o.Reason == string(classifier.Empty):
			filed.left = append(filed.left, fmt.Errorf("%s: it is empty, and may yet be written", o.ID))
		default: // Its inbox is the folder of its class.
			m.file.class = m.to
		}
	}
	if filed.moved > before {
		filed.journals++
	}
	return err
}

func (s *session) startFiling() error {
	s.locate()
	if len(s.moves()) == 0 {
		return refusal("No labelled file is waiting to be filed.")
	}
	return s.startErrand("Filing…", func(ctx context.Context) (string, error) {
		filed, err := s.fileAll(ctx)
		if len(filed.left) > 0 {
			err = errors.Join(err, fmt.Errorf("%s stayed, such as %w", output.Count(len(filed.left), "file"), filed.left[0]))
		}
		return filed.summary(s.opts.Into), err
	})
}
