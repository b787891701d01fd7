package label

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/filing"
	"github.com/doccls/doccls/internal/base/output"
)

// A file holds an item's document, and is to be in the folder of the item's class.
type file struct {
	place
	// earlier are where undoing may take it back to, the oldest first.
	earlier []place
	// read is the file as it was when its text was read.
	read fs.FileInfo
}

// A place is where a file is, or was.
type place struct {
	// inbox is the folder to sort it from: one of the pile's or, once it is filed, Into.
	inbox, path string
	// class is that of the folder that it is in, or "".
	class string
	// filing is the session's filing that brought it there, counted from 1, or 0.
	filing int
}

// isAt reports whether the file, unchanged, has this path.
func (f *file) isAt(path string) bool {
	now, err := os.Lstat(path)
	return err == nil && now.Size() == f.read.Size() && now.ModTime().Equal(f.read.ModTime())
}

// nameIn returns the slash-separated name of a path that lies in a folder, or "".
func nameIn(folder, path string) string {
	folder, _ = filepath.Abs(folder) // Without a working directory, Rel fails too.
	path, _ = filepath.Abs(path)
	name, err := filepath.Rel(folder, path)
	if err != nil || !filepath.IsLocal(name) {
		return ""
	}
	return filepath.ToSlash(name)
}

// inPile returns the place of a path in one of the pile's folders.
func (s *session) inPile(path string) (place, bool) {
	for _, inbox := range s.opts.Inboxes {
		if nameIn(inbox, path) != "" {
			return place{inbox: inbox, path: path}, true
		}
	}
	return place{}, false
}

// noteFile gives an item of the pile the file at path, if files are to be filed.
func (s *session) noteFile(it *item, path string) {
	if s.opts.Into == "" {
		return
	}
	if p, ok := s.inPile(path); ok {
		it.addFile(&file{place: p})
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

// settle notes that the labelled data has path in a class, in case the pile has that very file.
func (it *item) settle(path, class string) {
	for _, f := range it.files {
		if samePath(f.path, path) {
			f.class = class
		}
	}
}

// folders gives a folder to each class that there is or was.
func (s *session) folders() filing.Folders {
	labels := slices.Collect(maps.Keys(s.classes()))
	for _, it := range s.answered {
		labels = append(labels, it.answer.Former...)
	}
	return filing.NewFolders(labels, s.opts.Training.Schema.Depth > 1)
}

// inClassOfFolder gives a document whose label is its folder's name the class that is
// filed under that name, which may have escapes.
func (s *session) inClassOfFolder(doc corpora.Document) corpora.Document {
	if len(doc.Labels) == 1 && strings.Contains(doc.Labels[0], "%") && strings.Contains(filepath.ToSlash(doc.ID), doc.Labels[0]+"/") {
		doc.Labels = []string{filing.ClassOf(doc.Labels[0], s.opts.Training.Schema.Depth > 1)}
	}
	return doc
}

// findFiled looks for the files that earlier sessions have filed, so that a
// correction can move them on. They are those that the journals name, in the
// folder of a class that their document has or had.
func (s *session) findFiled(ctx context.Context, reader corpora.Reader) {
	if s.opts.Into == "" {
		return
	}
	s.touched = filing.Touched(s.opts.Into)
	trails, classes := filing.Trails(s.opts.Into), s.classesByFolder()
	placeOf := func(path string) (place, bool) {
		if class := classes[filepath.Dir(path)]; class != "" {
			return place{inbox: s.opts.Into, path: path, class: class}, true
		}
		return s.inPile(path)
	}
	for _, path := range slices.Sorted(maps.Keys(trails)) {
		now, _ := placeOf(path)
		if now.class == "" || ctx.Err() != nil {
			continue
		}
		f := &file{place: now}
		for _, path := range trails[path] {
			if p, ok := placeOf(path); ok {
				f.earlier = append(f.earlier, p)
			}
		}
		if it := s.itemIn(f, filepath.Base(trails[path][0]), reader); it != nil {
			it.addFile(f)
		}
	}
}

// classesByFolder has the classes that answers have given, by the paths of their folders.
func (s *session) classesByFolder() map[string]string {
	used, classes, folders := map[string]bool{}, map[string]string{}, s.folders()
	for _, it := range s.answered {
		for _, class := range it.history() {
			used[class] = true
		}
	}
	for class := range used {
		for _, folder := range folders.Paths(s.opts.Into, class) {
			classes[folder] = class
		}
	}
	return classes
}

// itemIn returns the item that a filed file holds, or nil. Filing may have numbered its name.
func (s *session) itemIn(f *file, firstName string, reader corpora.Reader) *item {
	for doc, err := range reader.Open(f.path) {
		for i, field := range doc.Fields {
			if field.Name == corpora.NameField && field.Text != "" {
				doc.Fields[i].Text = firstName
			}
		}
		for _, it := range s.pile.find(doc) {
			if err == nil && slices.Contains(it.history(), f.class) { // What cannot be read was never labelled.
				return it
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

// noticeUndo is locate for the page's frequent calls: it looks at no file unless a journal has changed.
func (s *session) noticeUndo() {
	if s.opts.Into == "" {
		return
	}
	// A file system's clock may be so coarse that an undo ends at the time when it began.
	if touched := filing.Touched(s.opts.Into); !touched.Equal(s.touched) || time.Since(touched).Abs() < 4*time.Second {
		s.touched = touched
		s.locate()
	}
}

// locate follows the files that "doccls undo" has taken back.
func (s *session) locate() {
	back := 0
	for _, it := range s.answered {
		for _, f := range it.files {
			if len(f.earlier) == 0 || f.isAt(f.path) {
				continue
			}
			if i := slices.IndexFunc(f.earlier, func(p place) bool { return f.isAt(p.path) }); i >= 0 {
				f.place, f.earlier = f.earlier[i], f.earlier[:i]
				back++
			}
		}
	}
	if back > 0 && !s.errand.Running {
		s.errand = errand{Text: fmt.Sprintf("A filing was undone. The labels stay, so %s will move when you file again, or stop doccls.",
			output.Count(len(s.moves()), "file"))}
	}
}
