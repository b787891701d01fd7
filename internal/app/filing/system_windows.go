package filing

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"golang.org/x/sys/windows"
)

const errCrossDevice = windows.ERROR_NOT_SAME_DEVICE

// renameNew renames a file, and fails with fs.ErrExist if the name is taken.
func renameNew(from, to string) error {
	from16, errFrom := windows.UTF16PtrFromString(from)
	to16, errTo := windows.UTF16PtrFromString(to)
	if err := errors.Join(errFrom, errTo); err != nil {
		return err
	}
	return windows.MoveFileEx(from16, to16, windows.MOVEFILE_WRITE_THROUGH)
}

// folderLock is a lock on a file that stands for the folder, which cannot be locked.
func folderLock(dir string) *flock.Flock {
	return flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("doccls-%x.lock", sha256.Sum256([]byte(folded(dir))))))
}

// copyOwner leaves a copy to inherit its rights from its folder.
func copyOwner(*os.File, fs.FileInfo) {}
