package label

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/filing"
	"github.com/doccls/doccls/internal/base/output"
)

// A file holds an item's text, and is to be in the folder of the item's class.
type file struct {
	// inbox is the folder to sort it from: one of the pile's or, once it is filed, Into.
	inbox, path string
	// class is that of the folder that it is in, or "".
	class string
	// read is the file as it was when its text was read.
	read fs.FileInfo
}

// nameIn returns the slash-separated name of a path that lies in a folder, or "".
func nameIn(folder, path string) string {
	name, err := filepath.Rel(folder, path)
	if err != nil || !filepath.IsLocal(name) {
		return ""
	}
	return filepath.ToSlash(name)
}

// noteFile gives an item of the pile the file at path, if files are to be filed.
func (s *Session) noteFile(it *item, path string) {
	i := slices.IndexFunc(s.opts.Inboxes, func(inbox string) bool { return nameIn(inbox, path) != "" })
	if s.opts.Into != "" && i >= 0 {
		it.addFile(&file{inbox: s.opts.Inboxes[i], path: path})
	}
}

// addFile replaces what was known of the same file.
func (it *item) addFile(f *file) {
	var err error
	f.read, err = os.Lstat(f.path)
	if err != nil {
		return
	}
	it.files = append(slices.DeleteFunc(it.files, func(known *file) bool {
		return os.SameFile(known.read, f.read) && filepath.Base(known.path) == filepath.Base(f.path)
	}), f)
}

// folders gives a folder to each class that there is or was.
func (s *Session) folders() filing.Folders {
	labels := slices.Collect(maps.Keys(s.classes()))
	for _, it := range s.answered {
		labels = append(labels, it.answer.Former...)
	}
	return filing.NewFolders(labels, s.opts.Training.Schema.Depth > 1)
}

// FindFiled looks for the files that earlier sessions have filed, so that a
// correction can move them on. They are known by their text, in the folder of a
// class that they have or had. Read yields the files of a folder.
func (s *Session) FindFiled(ctx context.Context, read func(folder string) iter.Seq2[corpora.Document, error]) error {
	if s.opts.Into == "" {
		return nil
	}
	used := map[string]bool{}
	for _, it := range s.answered {
		for _, class := range it.history() {
			used[class] = true
		}
	}
	folders := s.folders()
	for _, class := range slices.Sorted(maps.Keys(used)) {
		folder := folders.Path(s.opts.Into, class)
		for doc, err := range read(folder) {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			// The folder may be missing, and what cannot be read was never labelled.
			it := s.pile.byText[keyOf(doc.Text)]
			if err == nil && it != nil && slices.Contains(it.history(), class) && filepath.Dir(doc.ID) == folder {
				it.addFile(&file{inbox: s.opts.Into, path: doc.ID, class: class})
			}
		}
	}
	return nil
}

// history returns the classes that answers have given an item.
func (it *item) history() []string {
	switch {
	case it.answer == nil:
		return nil
	case it.answer.Skip:
		return it.answer.Former
	}
	return append(slices.Clip(it.answer.Former), it.answer.Label)
}

// A move is a file that is not in the folder of its class.
type move struct {
	*file
	to string
}

func (s *Session) moves() (moves []move) {
	for _, it := range s.answered {
		for _, f := range it.files {
			if !it.answer.Skip && f.class != it.answer.Label {
				moves = append(moves, move{f, it.answer.Label})
			}
		}
	}
	return moves
}

// Filed says what File did.
type Filed struct {
	Moved int
	// Journals is how many times "undo" must run to take it all back.
	Journals int
	// Left says of each file that stayed why it did.
	Left []error
}

// Summary says it in a sentence or two, for files that went into a folder.
func (f Filed) Summary(into string) string {
	summary := fmt.Sprintf("Moved %s into %s.", output.Count(f.Moved, "file"), into)
	switch {
	case f.Journals == 1:
		summary += " To take it back: doccls undo " + output.ShellWord(into)
	case f.Journals > 1:
		summary += fmt.Sprintf(" To take it back, run %d times: doccls undo %s", f.Journals, output.ShellWord(into))
	}
	return summary
}

// File moves the labelled files to the folders of their classes, with one journal
// for the corrections and one for each inbox. Only one may run at a time.
func (s *Session) File(ctx context.Context) (filed Filed, err error) {
	s.mu.Lock()
	moves, folders := s.moves(), s.folders()
	s.mu.Unlock()
	byInbox := map[string][]move{}
	for _, m := range moves {
		byInbox[m.inbox] = append(byInbox[m.inbox], m)
	}
	for _, inbox := range slices.Sorted(maps.Keys(byInbox)) {
		err = errors.Join(err, s.sort(ctx, inbox, folders, byInbox[inbox], &filed))
	}
	return filed, err
}

func (s *Session) sort(ctx context.Context, inbox string, folders filing.Folders, moves []move, filed *Filed) error {
	byPath := map[string]move{}
	answer := func(context.Context, fs.FS) (results []classifier.Result, _ error) {
		for _, m := range moves {
			now, err := os.Lstat(m.path)
			if err != nil || now.Size() != m.read.Size() || !now.ModTime().Equal(m.read.ModTime()) {
				filed.Left = append(filed.Left, fmt.Errorf("%s: it has changed or gone since it was read", m.path))
				continue
			}
			name := nameIn(inbox, m.path)
			byPath[filepath.Join(inbox, name)] = m
			results = append(results, classifier.Result{ID: name, Answer: classifier.Answer{Label: m.to, Confidence: 1}})
		}
		return results, nil
	}
	// Its warnings are of what a model has learned, and of files that are planned anew.
	job := filing.Job{Inbox: inbox, Into: s.opts.Into, Apply: true, Warn: func(error) {}}
	outcomes, err := job.Sort(ctx, filing.Judge{Folders: folders, Answer: answer})

	s.mu.Lock()
	defer s.mu.Unlock()
	before := filed.Moved
	for _, o := range outcomes {
		m, asked := byPath[o.ID]
		switch {
		case !asked: // It was left over from a sort that was stopped.
		case o.Err != nil:
			filed.Left = append(filed.Left, fmt.Errorf("%s: %w", o.ID, o.Err))
		case o.Destination != nil:
			m.inbox, m.path, m.class = s.opts.Into, *o.Destination, m.to
			filed.Moved++
		default: // Its inbox is the folder of its class.
			m.class = m.to
		}
	}
	if filed.Moved > before {
		filed.Journals++
	}
	return err
}

func (s *Session) startFiling() error {
	if len(s.moves()) == 0 {
		return refusal("No labelled file is waiting to be filed.")
	}
	return s.startErrand("Filing…", func(ctx context.Context) (string, error) {
		filed, err := s.File(ctx)
		if len(filed.Left) > 0 {
			err = errors.Join(err, fmt.Errorf("%s stayed, such as %w", output.Count(len(filed.Left), "file"), filed.Left[0]))
		}
		return filed.Summary(s.opts.Into), err
	})
}
