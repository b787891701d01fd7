package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/doccls/doccls/internal/document/journal"
)

// Disk is the operating system's files, by their own paths. Unlike os.DirFS it
// takes absolute paths and names that are not UTF-8.
var Disk fs.FS = disk{}

type disk struct{}

// stdout is standard output as it was when the program started.
var stdout, _ = os.Stdout.Stat()

func (disk) Open(name string) (fs.File, error)          { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error)      { return os.Stat(name) }
func (disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// A walk lists the files under one folder, in the order of their relative paths.
type walk struct {
	fsys    fs.FS
	root    string
	exclude func(root, key string) bool
	// roots are the real paths of the folder and of the links that lead to where
	// the walk is. A link into or above one of them would repeat files.
	roots  []string
	filing *Filing
}

// A child is an item of a folder.
type child struct {
	path   string
	key    string // its name in NFC; a folder's ends in "/", which sorts it as its files sort
	stamp  journal.Stamp
	target string  // the real path of a link
	places []place // of the folder that it is in
	err    error
}

func (c child) isFolder() bool { return strings.HasSuffix(c.key, "/") }

// Folder returns the files under a folder. Those below its top are listed as they
// are asked for. Links to folders are followed only on [Disk].
func (o *Opener) Folder(fsys fs.FS, name string) (Tree, error) {
	w := &walk{fsys: fsys, root: name, exclude: o.Exclude, filing: o.Filing}
	top := child{path: name, target: path.Clean(name)}
	if _, ok := fsys.(disk); ok {
		top.target = realPath(name)
		w.roots = []string{top.target}
	}
	children, err := w.list(top, "")
	tree := Tree{Files: func(yield func(Entry) bool) { w.visit(children, "", yield) }}
	for _, c := range children {
		tree.Top = append(tree.Top, c.key)
	}
	return tree, err
}

func (w *walk) visit(children []child, prefix string, yield func(Entry) bool) bool {
	for _, c := range children {
		e := Entry{ID: c.path, Key: prefix + c.key, Name: filepath.ToSlash(c.path), Err: c.err, size: c.stamp.Size}
		e.open = func() (io.Reader, error) { return w.open(c.path) }
		if w.filing != nil && e.Err == nil && !c.isFolder() {
			e.Err = w.checkFiled(c, e)
		}
		if c.isFolder() && !w.descend(c, e, yield) || !c.isFolder() && !yield(e) {
			return false
		}
	}
	return true
}

// checkFiled returns ErrFiled for a guess, or for a link to one.
func (w *walk) checkFiled(c child, e Entry) (err error) {
	if c.target != "" {
		c.key = CleanName(filepath.Base(c.target))
		c.places, err = w.filing.find(w.fsys, filepath.Dir(c.target))
	}
	if isGuess(c.places, c.key, c.stamp, e.open) {
		return ErrFiled
	}
	return err
}

// open is called on other goroutines while the walk goes on.
func (w *walk) open(name string) (fs.File, error) {
	if _, ok := w.fsys.(disk); ok {
		return os.OpenFile(name, openFlags, 0)
	}
	return w.fsys.Open(name)
}

func (w *walk) descend(c child, e Entry, yield func(Entry) bool) bool {
	if c.target != "" {
		w.roots = append(w.roots, c.target)
		defer func() { w.roots = w.roots[:len(w.roots)-1] }()
	}
	children, err := w.list(c, e.Key)
	if e.Err = err; err != nil {
		return yield(e)
	}
	return w.visit(children, e.Key, yield)
}

// list returns the items of the folder with this key.
func (w *walk) list(parent child, key string) ([]child, error) {
	folder := parent.path
	items, err := fs.ReadDir(w.fsys, folder)
	var places []place
	switch {
	case err != nil, w.filing == nil:
	case parent.target != "":
		places, err = w.filing.find(w.fsys, parent.target)
	default:
		places, err = w.filing.enter(w.fsys, folder, parent.places)
	}
	if err != nil {
		return nil, err
	}
	children := make([]child, 0, len(items))
	for _, item := range items {
		if item.IsDir() && w.holdsTableLog(folder, item.Name()) {
			return nil, errVersioned
		}
		if isClutter(item.Name()) {
			continue
		}
		c, ok := w.child(folder, item)
		if c.places = places; ok && !w.exclude(w.root, key+c.key) && !w.filing.isUnfiled(places, c.key, c.path) {
			children = append(children, c)
		}
	}
	slices.SortStableFunc(children, func(a, b child) int { return strings.Compare(a.key, b.key) })
	return children, nil
}

func (w *walk) holdsTableLog(folder, name string) bool {
	if name != "metadata" {
		return isTableLog(name + "/")
	}
	items, _ := fs.ReadDir(w.fsys, path.Join(folder, name)) // The walk will meet any error.
	return slices.ContainsFunc(items, func(item fs.DirEntry) bool { return isTableLog(name + "/" + item.Name()) })
}

// child describes an item. It returns false for a link that goes in a circle, and for
// a new file that takes standard output.
func (w *walk) child(folder string, item fs.DirEntry) (child, bool) {
	c := child{path: path.Join(folder, item.Name()), key: CleanName(item.Name())}
	if w.roots != nil {
		// Not filepath.Join, which would take "link/.." for ".".
		c.path = strings.TrimSuffix(folder, string(filepath.Separator)) + string(filepath.Separator) + item.Name()
		if folder == "." {
			c.path = item.Name()
		}
	}
	if item.IsDir() {
		c.key += "/"
		return c, true
	}
	info, err := fs.Stat(w.fsys, c.path)
	switch {
	case errors.Is(err, syscall.ELOOP):
		return c, false
	case err != nil:
		c.err = err
	case info.Mode().IsRegular() && os.SameFile(info, stdout):
		c.err = errors.New("standard output goes to it, so it would grow while it is read")
		return c, stdout.Size() > 0
	case info.Mode().IsRegular():
		if c.stamp = journal.StampOf(info); w.filing != nil && w.roots != nil && !item.Type().IsRegular() {
			c.target = realPath(c.path)
		}
	case !info.IsDir():
		c.err = errIrregular
	case w.roots == nil:
		c.err = errors.New("a link to a folder, which is not followed here")
	default:
		c.key += "/"
		c.target = realPath(c.path)
		return c, !slices.ContainsFunc(w.roots, func(root string) bool {
			above := !slices.Contains(way(c.target, root), "..")
			return above || !slices.ContainsFunc(way(root, c.target), isClutter) // which ".." is
		})
	}
	return c, true
}

// realPath resolves links as far as it can.
func realPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	if abs, err := filepath.Abs(name); err == nil {
		name = abs
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved // The working directory may itself lie behind a link.
	}
	return name
}

// way returns the steps of the relative path from one folder to another.
func way(from, to string) []string {
	rel, err := filepath.Rel(from, to)
	if err != nil {
		return []string{".."}
	}
	return slices.DeleteFunc(strings.Split(rel, string(filepath.Separator)), func(step string) bool { return step == "." })
}
