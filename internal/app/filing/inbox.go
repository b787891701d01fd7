package filing

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/document/journal"
)

// An Inbox is a folder of files to be sorted into a target folder. As an
// [fs.FS] it shows only those files: the target and the folder for review are
// hidden if they lie inside it, and if the target is the inbox, all subfolders are.
type Inbox struct {
	dir, target string
	review      string // where unsure files go, or ""
	// batch, unless nil, is all that the inbox shows: files, as they were when they
	// were found whole, and the folders on the way to them.
	batch map[string]journal.Stamp
}

// openInbox checks that the job's inbox is a folder, and that its other folders
// are folders or are missing.
func (j Job) openInbox() (*Inbox, error) {
	info, err := os.Stat(j.Inbox)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", j.Inbox, atomicfile.Cause(err))
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s: the inbox must be a folder", j.Inbox)
	}
	for _, dir := range []string{j.Into, j.UnsureInto} {
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			return nil, fmt.Errorf("%s: the target must be a folder", dir)
		}
	}
	in := &Inbox{dir: filepath.Clean(j.Inbox), target: filepath.Clean(j.Into)}
	// When the folder for review is itself sorted, what is still unsure stays in it.
	if j.UnsureInto != "" && !sameFile(j.UnsureInto, j.Inbox) {
		in.review = filepath.Clean(j.UnsureInto)
		if placeIn(in.target, in.review) == "." {
			return nil, fmt.Errorf("%s holds the class folders; unsure files need a folder of their own", j.UnsureInto)
		}
	}
	return in, nil
}

// only returns the inbox as if it had just these files.
func (in *Inbox) only(files map[string]journal.Stamp) *Inbox {
	part := *in
	part.batch = make(map[string]journal.Stamp)
	for name, s := range files {
		part.batch[name] = s
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			part.batch[folder] = journal.Stamp{}
		}
	}
	return &part
}

// Path returns the path of a file of the inbox.
func (in *Inbox) Path(name string) string { return filepath.Join(in.dir, filepath.FromSlash(name)) }

// Open opens a file, unless it is unfinished. Unlike os.DirFS, it takes names
// that are not UTF-8.
func (in *Inbox) Open(name string) (fs.File, error) {
	if in.unfinished(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errUnfinished}
	}
	return os.Open(in.Path(name))
}

// Stat describes a file without opening it.
func (in *Inbox) Stat(name string) (fs.FileInfo, error) { return os.Stat(in.Path(name)) }

// ReadDir lists a folder without what has been sorted already.
func (in *Inbox) ReadDir(name string) ([]fs.DirEntry, error) {
	dir := in.Path(name)
	entries, err := os.ReadDir(dir)
	isTarget := sameFile(dir, in.target)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		if in.batch != nil {
			_, shown := in.batch[path.Join(name, e.Name())]
			return !shown
		}
		if !e.IsDir() {
			return false
		}
		folder := filepath.Join(dir, e.Name())
		return isTarget || sameFile(folder, in.target) || sameFile(folder, in.review)
	}), err
}
