package filing

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"golang.org/x/sys/unix"
)

// NFS turns flock into fcntl's lock on the whole file, as flock(2) says.
func TestTheArchivesLockIsOneThatNFSGives(t *testing.T) {
	target, err := Create(t.TempDir())
	must(t, err)
	open, err := os.ReadDir("/proc/self/fd")
	must(t, err)
	err = os.ErrNotExist
	for _, e := range open {
		if fd, _ := strconv.Atoi(e.Name()); sameFile(filepath.Join("/proc/self/fd", e.Name()), target.lock.Path()) {
			err = unix.FcntlFlock(uintptr(fd), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_WRLCK})
		}
	}
	must(t, err)
	must(t, target.Close())
}

func TestTagsSurviveAMoveToAnotherDiskAndBack(t *testing.T) {
	root := t.TempDir()
	write(t, root, files{"inbox/a": "tax 1"})
	if err := unix.Setxattr(filepath.Join(root, "inbox/a"), "user.xdg.tags", []byte("paid"), 0); err != nil {
		t.Skipf("this file system keeps no attributes: %v", err)
	}
	j := newJob(root)
	j.crossDevice = true
	says(t, j.mustSort(t))
	says(t, j.mustUndo(t))
	tags := make([]byte, 4)
	if _, err := unix.Getxattr(filepath.Join(root, "inbox/a"), "user.xdg.tags", tags); string(tags) != "paid" {
		t.Errorf("got %q, %v", tags, err)
	}
}
