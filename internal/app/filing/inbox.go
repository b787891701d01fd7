package filing

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// An Inbox is a folder of files to be sorted into a target folder. As an
// [fs.FS] it shows only those files: if the target lies inside the inbox it is
// hidden, and if it is the inbox, all subfolders are.
type Inbox struct {
	dir, target string
}

// OpenInbox checks that dir is a folder, and that target is one or is missing.
func OpenInbox(dir, target string) (*Inbox, error) {
	info, err := os.Stat(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, cause(err))
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s: the inbox must be a folder", dir)
	}
	if info, err := os.Stat(target); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s: the target must be a folder", target)
	}
	return &Inbox{filepath.Clean(dir), filepath.Clean(target)}, nil
}

// Path returns the path of a file of the inbox.
func (in *Inbox) Path(name string) string { return filepath.Join(in.dir, filepath.FromSlash(name)) }

// Open opens a file. Unlike os.DirFS, it takes names that are not UTF-8.
func (in *Inbox) Open(name string) (fs.File, error) { return os.Open(in.Path(name)) }

// Stat describes a file without opening it.
func (in *Inbox) Stat(name string) (fs.FileInfo, error) { return os.Stat(in.Path(name)) }

// ReadDir lists a folder without what has been sorted already.
func (in *Inbox) ReadDir(name string) ([]fs.DirEntry, error) {
	dir := in.Path(name)
	entries, err := os.ReadDir(dir)
	isTarget := sameFile(dir, in.target)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return e.IsDir() && (isTarget || sameFile(filepath.Join(dir, e.Name()), in.target))
	}), err
}
