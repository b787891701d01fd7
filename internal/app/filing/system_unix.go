//go:build unix

package filing

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/gofrs/flock"
)

const errCrossDevice = syscall.EXDEV

func isUnsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL)
}

// renameNew renames a file, and fails with fs.ErrExist if the name is taken.
func renameNew(from, to string) error {
	err := renameExclusive(from, to)
	if isUnsupported(err) {
		err = renameByLink(from, to)
		if isUnsupported(err) || errors.Is(err, syscall.EPERM) {
			err = renameByClaim(from, to)
		}
	}
	return err
}

// renameByLink serves file systems, such as NFS, with no exclusive rename.
func renameByLink(from, to string) error {
	if err := os.Link(from, to); err != nil {
		return err
	}
	if err := os.Remove(from); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(err, os.Remove(to))
	}
	return nil
}

// renameByClaim serves those with no hard links either. It takes the name with
// an empty file, which is then all that the rename replaces.
func renameByClaim(from, to string) error {
	claim, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_ = claim.Close()
	if err := os.Rename(from, to); err != nil {
		return errors.Join(err, os.Remove(to))
	}
	return nil
}

// folderLock is a lock on the folder itself, so it needs no right to write there.
func folderLock(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }

func copyOwner(file *os.File, source fs.FileInfo) {
	if stat, ok := source.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
