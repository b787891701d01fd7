package outfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The permissions that each audience gets.
const (
	owner    fs.FileMode = 0o700
	group    fs.FileMode = 0o770
	everyone fs.FileMode = 0o777
)

// Mode returns the most permissions that the file may have: those of the narrowest
// audience among its sources, the files in them, and the folders on the way to
// those. Nothing is known of a pipe's source, so that is its owner's alone.
func (f File) Mode() fs.FileMode {
	a := audience{mode: everyone, path: Place(f.Path), seen: map[string]bool{}}
	a.folder, _ = os.Stat(filepath.Dir(a.path))
	for _, source := range f.From {
		info, err := stat(source)
		if source == Standard {
			source = "/dev/stdin" // which may be a link to the file
		}
		if err == nil {
			a.follow(source, info)
		}
	}
	return a.mode
}

// An audience is who may read the output at path, which lies in folder.
type audience struct {
	mode   fs.FileMode
	path   string
	folder fs.FileInfo
	seen   map[string]bool
}

// follow takes in a file or folder that may lie anywhere. The folders that it
// shares with the output guard both alike.
func (a *audience) follow(path string, info fs.FileInfo) {
	path = Place(path)
	for dir := filepath.Dir(path); !holds(dir, a.path) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil {
			a.narrow(info, 0o011)
		}
	}
	if !a.seen[path] {
		a.seen[path] = true
		a.visit(path, info)
	}
}

func (a *audience) visit(path string, info fs.FileInfo) {
	switch {
	case info.Mode().IsRegular():
		a.narrow(info, 0o044)
		return
	case !info.IsDir():
		a.mode = owner
	case !holds(path, a.path):
		a.narrow(info, 0o011)
	}
	if a.mode == owner {
		return
	}
	entries, _ := os.ReadDir(path) // What cannot be read is no source.
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		info, err := os.Stat(inner)
		switch {
		case err != nil || a.mode == owner || strings.HasPrefix(entry.Name(), "."):
		case entry.Type() == fs.ModeSymlink:
			a.follow(inner, info)
		case entry.Type().IsRegular() || entry.IsDir():
			a.visit(inner, info)
		}
	}
}

// narrow leaves those who have the needed permission, given for the group and for others.
func (a *audience) narrow(info fs.FileInfo, needed fs.FileMode) {
	switch {
	case info.Mode()&needed == needed:
	case info.Mode()&needed&group != 0 && a.folder != nil && getsGroupOf(info, a.folder):
		a.mode &= group
	default:
		a.mode = owner
	}
}

func holds(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}

// Place returns a path's one spelling: absolute, and without links as far as it exists.
func Place(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	} else if dir := filepath.Dir(path); dir != path {
		return filepath.Join(Place(dir), filepath.Base(path))
	}
	if wd, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		return filepath.Join(Place(wd), path)
	}
	return path
}
