package label

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"

	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/document/labellog"
)

// A store is the file of answers, locked against any other session. The system
// lifts the lock when a process dies.
type store struct {
	path string
	file storeFile
	lock *flock.Flock
	end  labellog.End
}

// storeFile is an *os.File, or in tests one on a disk that fails.
type storeFile interface {
	io.ReadCloser
	io.WriterAt
	Stat() (fs.FileInfo, error)
	Truncate(size int64) error
	Sync() error
}

// openStore makes the file if it is missing, and returns what it holds. It leaves
// the file no more than these permissions.
func openStore(path string, most fs.FileMode) (*store, *labellog.Log, error) {
	if atomicfile.IsStream(path) {
		return nil, nil, fmt.Errorf("%s: the answers need a plain file", path)
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666&most)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot write %s: %w", path, atomicfile.Cause(err))
	}
	s := &store{path: path, file: file, lock: flock.New(path)}
	if runtime.GOOS == "windows" { // where nobody else could read a file that is locked
		s.lock = flock.New(path + ".lock")
	}
	log, err := s.load()
	if err != nil {
		s.close()
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	if info, err := file.Stat(); err == nil && info.Mode().Perm()&^most != 0 {
		_ = file.Chmod(info.Mode().Perm() & most) // Some file systems have no permissions, and refuse.
	}
	return s, log, nil
}

func (s *store) load() (log *labellog.Log, err error) {
	locked, err := s.lock.TryLock()
	if err != nil {
		return nil, atomicfile.Cause(err)
	}
	if !locked {
		return nil, errors.New("another doccls is labelling into this file; use its page, or stop it first")
	}
	log, s.end, err = labellog.Read(s.file)
	if err != nil {
		return nil, err
	}
	return log, atomicfile.SyncFolder(filepath.Dir(s.path))
}

// append returns nil only once the entry is on disk. After an error the file is
// as it was, and a later append may succeed.
func (s *store) append(e labellog.Entry) error {
	err := s.checkUnchanged()
	if err == nil {
		err = s.write(e)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", s.path, atomicfile.Cause(err))
	}
	return nil
}

// checkUnchanged keeps answers out of a file that no longer has the name, as
// after an editor has saved it, and off lines that another program has added.
func (s *store) checkUnchanged() error {
	held, err := s.file.Stat()
	if err != nil {
		return err
	}
	named, err := os.Stat(s.path)
	if err != nil || !os.SameFile(held, named) || held.Size() < s.end.Length || held.Size() > s.end.Length && !s.end.Torn {
		return errors.New("another program has changed, moved or removed it; stop doccls and run it again")
	}
	return nil
}

func (s *store) write(e labellog.Entry) error {
	line, after := s.end.Append(e)
	err := s.trim()
	if err != nil {
		return err
	}
	_, err = s.file.WriteAt(line, s.end.Length)
	if err == nil {
		err = s.file.Sync()
	}
	if err != nil {
		s.end.Torn = true
		_ = s.trim() // The next write tries again.
		return err
	}
	s.end = after
	return nil
}

// trim removes what a crash or a failed write has left of a line.
func (s *store) trim() error {
	if !s.end.Torn {
		return nil
	}
	err := s.file.Truncate(s.end.Length)
	s.end.Torn = err != nil
	return err
}

// close has no error to report, since every line was synced.
func (s *store) close() {
	_ = s.file.Close()
	_ = s.lock.Unlock()
}
