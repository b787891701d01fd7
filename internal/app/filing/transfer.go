package filing

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/document/journal"
)

// makeFolder makes a folder and those above it, and waits for the disk, so that
// a power cut cannot take a moved file away with a folder.
func (r *run) makeFolder(dir string) error {
	r.step()
	above := filepath.Dir(dir)
	if exists(dir) || above == dir {
		return nil
	}
	if err := r.makeFolder(above); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("cannot make %s: %w", dir, atomicfile.Cause(err))
	}
	return atomicfile.SyncFolder(above)
}

// moveFile gives an entry a name that must be free. If it fails, the file is
// still at from, and nothing of it is at to.
func (r *run) moveFile(i int, from, to string) error {
	r.step()
	err := r.rename(from, to)
	if !errors.Is(err, errCrossDevice) {
		return namingError(to, err)
	}
	before, err := journal.RegularFile(from)
	if err != nil {
		return err
	}
	if err := r.copyFile(i, from, to); err != nil {
		return err
	}
	if !journal.StampOf(before).Untouched(from) {
		if !exists(from) {
			return nil // The copy is all that is left of it.
		}
		return errors.Join(errChanged, os.Remove(to))
	}
	return r.finishMove(from, to)
}

func namingError(to string, err error) error {
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("another file has taken the name %s", to)
	} else if err != nil {
		return fmt.Errorf("cannot put it at %s: %w", to, atomicfile.Cause(err))
	}
	return nil
}

// finishMove leaves one of two equal files: to if it can, else from.
func (r *run) finishMove(from, to string) error {
	err := r.removeTwin(from, to)
	if err != nil {
		_ = r.removeTwin(to, from)
	}
	return err
}

// removeTwin removes a file whose bytes are also in the file kept.
func (r *run) removeTwin(file, kept string) error {
	if sameFile(filepath.Dir(file), filepath.Dir(kept)) || !exists(kept) {
		return fmt.Errorf("%s is not a second copy of it", kept)
	}
	if err := atomicfile.SyncFolder(filepath.Dir(kept)); err != nil {
		return err
	}
	r.step()
	if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot remove it from %s: %w", filepath.Dir(file), atomicfile.Cause(err))
	}
	return nil
}

// copyFile writes a copy under a name of its own, and names it to only when it
// is whole, checked and on disk.
func (r *run) copyFile(i int, from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return atomicfile.Cause(err)
	}
	defer source.Close() //nolint:errcheck // It was only read.
	partial := r.partial(i, to)
	r.step()
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return namingError(to, err)
	}
	r.step()
	err = errors.Join(fill(file, source, r.Entries[i].Digest), file.Close())
	if err == nil {
		r.step()
		err = r.rename(partial, to)
	}
	if err != nil {
		_ = os.Remove(partial)
	}
	return namingError(to, err)
}

// fill copies the bytes, attributes, permissions and modification time of source.
func fill(file, source *os.File, want journal.Digest) error {
	info, err := source.Stat()
	if err != nil {
		return err
	}
	got, _, err := journal.DigestOf(io.TeeReader(source, file))
	if err != nil {
		return err
	}
	if got != want {
		return errChanged
	}
	// Not every user may give a file away, nor every file system keep modes.
	copyAttributes(file, source)
	copyOwner(file, info)
	_ = file.Chmod(info.Mode().Perm())
	return errors.Join(os.Chtimes(file.Name(), time.Time{}, info.ModTime()), file.Sync())
}
