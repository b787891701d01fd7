package corpora

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// disk is the operating system's files, by their own paths. Unlike os.DirFS it
// takes absolute paths and names that are not UTF-8.
type disk struct{}

func (disk) Open(name string) (fs.File, error)          { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error)      { return os.Stat(name) }
func (disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// A walk lists the files under one folder, in the order of their relative paths.
type walk struct {
	*queue
	fsys   fs.FS
	root   string
	labels labelCache
	// roots are the real paths of the folder and of the links that lead to where
	// the walk is. A link into or above one of them would repeat files.
	roots []string
	// unfiled are the folders that are known to be no classes.
	unfiled []string
}

// A child is an item of a folder.
type child struct {
	path   string
	key    string // its name in NFC; a folder's ends in "/", which sorts it as its files sort
	size   int64
	target string // the real path of a link to a folder
	err    error
}

func (c child) isFolder() bool { return strings.HasSuffix(c.key, "/") }

func (s *scan) folder(fsys fs.FS, name string) error {
	return s.queued(func(q *queue) error {
		w := &walk{queue: q, fsys: fsys, root: name}
		if _, ok := fsys.(disk); ok {
			w.roots = []string{realPath(name)}
		}
		children, err := w.list(name, "")
		if err != nil {
			return s.unreadable(name, err)
		}
		if read, err := s.shards(name, w.shardFiles(children), splitTables); read {
			return err
		}
		s.warnOfSplits(name, folderNames(children), splitFolders)
		hasFolders := slices.ContainsFunc(children, child.isFolder)
		notice := func(c child) bool { return !c.isFolder() && isNotice(c.key) }
		switch {
		case !hasFolders && !s.Unlabelled && len(children) > 0:
			return errNoClasses
		case hasFolders && !slices.ContainsFunc(children, func(c child) bool { return !c.isFolder() && !notice(c) }):
			// These are class folders, even if their labels are not wanted.
			children = slices.DeleteFunc(children, notice)
		}
		return w.visit(children, "")
	})
}

func folderNames(children []child) (names []string) {
	for _, c := range children {
		if c.isFolder() {
			names = append(names, c.key)
		}
	}
	return names
}

func (w *walk) entry(c child, prefix string) entry {
	e := entry{id: c.path, key: prefix + c.key, name: filepath.ToSlash(c.path), size: c.size, err: c.err}
	if c.err == nil && !c.isFolder() {
		e.open = func() (io.ReadCloser, error) { return w.open(c.path) }
	}
	return e
}

func (w *walk) visit(children []child, prefix string) error {
	for _, c := range children {
		e := w.entry(c, prefix)
		if c.isFolder() {
			if err := w.descend(c, e); err != nil {
				return err
			}
			continue
		}
		if w.s.Unlabelled || w.s.classify(&e, &w.labels) {
			if err := w.add(e); err != nil {
				return err
			}
		}
	}
	return nil
}

// open opens a regular file. O_NONBLOCK changes nothing for one, but saves the
// four system calls by which package os would set and clear it.
func (w *walk) open(name string) (fs.File, error) {
	if _, ok := w.fsys.(disk); ok && runtime.GOOS != "windows" {
		return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}
	return w.fsys.Open(name)
}

func (w *walk) descend(c child, e entry) error {
	if c.target != "" {
		w.roots = append(w.roots, c.target)
		defer func() { w.roots = w.roots[:len(w.roots)-1] }()
	}
	children, err := w.list(c.path, e.key)
	if err != nil {
		e.err = err
		return w.add(e)
	}
	return w.visit(children, e.key)
}

// list returns the items of the folder with this key.
func (w *walk) list(folder, key string) ([]child, error) {
	items, err := fs.ReadDir(w.fsys, folder)
	if err != nil {
		return nil, err
	}
	if err := w.noteUnfiled(folder, items); err != nil {
		return nil, err
	}
	children := make([]child, 0, len(items))
	for _, item := range items {
		if isClutter(item.Name()) {
			continue
		}
		c, ok := w.child(folder, item)
		if ok && !w.s.Exclude.match(w.root, key+c.key) && !w.isUnfiled(c) {
			children = append(children, c)
		}
	}
	slices.SortStableFunc(children, func(a, b child) int { return strings.Compare(a.key, b.key) })
	return children, nil
}

// child describes an item. It returns false for a link that goes in a circle.
func (w *walk) child(folder string, item fs.DirEntry) (child, bool) {
	c := child{path: path.Join(folder, item.Name()), key: cleanName(item.Name())}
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
	case info.Mode().IsRegular():
		c.size = info.Size()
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
