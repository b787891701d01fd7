package reload

import (
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
)

// A File holds the last value that loaded well. It is safe for use by many
// goroutines, and Current never waits for a load.
type File[T any] struct {
	path    string
	load    func(path string) (T, error)
	current atomic.Pointer[T]

	loading sync.Mutex
	tried   fs.FileInfo // the file as it was last loaded or refused; nil if it was missing
}

// Open loads the file at path. load should also check all that the job needs of
// the value, so that a file which would not serve counts as damaged.
func Open[T any](path string, load func(path string) (T, error)) (*File[T], error) {
	f := &File[T]{path: path, load: load}
	if err := f.Reload(); err != nil {
		return nil, err
	}
	return f, nil
}

// Current returns the value.
func (f *File[T]) Current() T { return *f.current.Load() }

// Reload loads the file, changed or not. If that fails, the value stays.
func (f *File[T]) Reload() error {
	f.loading.Lock()
	defer f.loading.Unlock()
	return f.try(f.stat())
}

// Refresh loads the file if it has changed, and otherwise costs one stat. It
// returns the error of a damaged or missing file once, and keeps the value.
func (f *File[T]) Refresh() (replaced bool, err error) {
	f.loading.Lock()
	defer f.loading.Unlock()
	now := f.stat()
	if unchanged(f.tried, now) {
		return false, nil
	}
	err = f.try(now)
	return err == nil, err
}

// try takes the file's state from before the load, so that a write during the
// load leads to another.
func (f *File[T]) try(before fs.FileInfo) error {
	f.tried = before
	value, err := f.load(f.path)
	if err == nil {
		f.current.Store(&value)
	}
	return err
}

func (f *File[T]) stat() fs.FileInfo {
	info, _ := os.Stat(f.path) // load words the error.
	return info
}

func unchanged(a, b fs.FileInfo) bool {
	switch {
	case a == nil || b == nil:
		return a == nil && b == nil
	case !a.Mode().IsRegular() && !b.Mode().IsRegular():
		return true // A pipe cannot be read again.
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode()
}
