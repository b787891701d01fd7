package source

import (
	"io"
	"io/fs"
	"iter"
	"path"
	"path/filepath"
	"strings"
)

const unknownSize = -1

// An Entry is a file that is yet to be read.
type Entry struct {
	// ID names it for the user, and Key is its path in its folder or archive.
	ID, Key string
	// Name is a slash-separated path, which tells the format.
	Name string
	// Labels are those of its class folder. An archive's files inherit them.
	Labels []string
	// Err says why it cannot be opened.
	Err error
	// Fleeting says that it can be opened only once, and before the next entry is asked for.
	Fleeting bool

	size   int64
	depth  int     // how many containers lie around it
	budget *budget // of the outermost, or nil
	held   string  // its content, if that is in memory
	// open returns the content, which is closed after use if it can be.
	open func() (io.Reader, error)
}

// A Tree is the files of a folder or an archive, without clutter.
type Tree struct {
	// Top has the names at its top level. A folder's ends in "/".
	Top []string
	// Files yields them at any depth, in the order of their keys.
	Files iter.Seq[Entry]
}

// Named returns the file of this name in fsys. Info is nil if unknown.
func Named(fsys fs.FS, name string, info fs.FileInfo) Entry {
	e := Entry{ID: name, Name: filepath.ToSlash(name), size: unknownSize}
	if info != nil && info.Mode().IsRegular() {
		e.size = info.Size()
	}
	e.open = func() (io.Reader, error) { return fsys.Open(name) }
	return e
}

// Stream returns a file whose content is r, which it never closes.
func Stream(name string, r io.Reader) Entry {
	e := Entry{ID: name, Name: name, size: unknownSize}
	if section, ok := r.(*io.SectionReader); ok {
		e.size, e.open = section.Size(), openSection(section, 0, section.Size())
	} else {
		e.open = func() (io.Reader, error) { return struct{ io.Reader }{r}, nil }
	}
	return e
}

func openSection(r io.ReaderAt, start, size int64) func() (io.Reader, error) {
	return func() (io.Reader, error) { return io.NewSectionReader(r, start, size), nil }
}

// Extension returns that of a name, in lower case and without any that its compression added.
func Extension(name string) string { return strings.ToLower(path.Ext(unpackedName(name))) }

func unpackedName(name string) string {
	switch ext := path.Ext(name); strings.ToLower(ext) {
	case ".gz", ".gzip", ".zst", ".zstd", ".bz2", ".tgz":
		return strings.TrimSuffix(name, ext)
	}
	return name
}
