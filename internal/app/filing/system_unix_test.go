//go:build unix

package filing

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// withoutRoot makes permissions count for the rest of the test.
func withoutRoot(t *testing.T) {
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	if err := syscall.Seteuid(nobody); err != nil {
		t.Skipf("cannot give up root: %v", err)
	}
	t.Cleanup(func() { must(t, syscall.Seteuid(0)) })
	if err := syscall.Access(os.TempDir(), 2); err != nil {
		t.Skipf("the temporary folder is root's alone: %v", err)
	}
}

func readOnly(t *testing.T, dir string) (restore func()) {
	must(t, os.Chmod(dir, 0o555))
	restore = func() { _ = os.Chmod(dir, 0o755) }
	t.Cleanup(restore)
	return restore
}

func TestReadOnlyFoldersLeaveEachFileInOnePlace(t *testing.T) {
	withoutRoot(t)
	eachDisk(t, func(t *testing.T, root string, j job) {
		write(t, root, files{"inbox/locked/a": "rent 1", "inbox/b": "tax 2", "inbox/c": "rent 3", "out/tax/old": "old"})
		readOnly(t, filepath.Join(root, "inbox/locked"))
		readOnly(t, filepath.Join(root, "out/tax"))
		before := snapshot(t, root)
		says(t, j.mustSort(t), "a: cannot", "b: cannot")
		after := files{"inbox/locked/a": "rent 1", "inbox/b": "tax 2", "out/rent/c": "rent 3", "out/tax/old": "old"}
		equal(t, contents(t, root), after)

		for _, dir := range []string{"inbox", "out/rent"} {
			restore := readOnly(t, filepath.Join(root, dir))
			says(t, j.mustUndo(t), "permission denied")
			equal(t, contents(t, root), after)
			restore()
		}
		says(t, j.mustUndo(t))
		equal(t, snapshot(t, root), before)

		readOnly(t, j.target)
		if _, err := j.sort(t.Context()); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("with no place for a journal, got %v", err)
		}
		equal(t, snapshot(t, root), before)
	})
}

func TestLinksAreNeitherMovedNorFollowed(t *testing.T) {
	root := t.TempDir()
	write(t, root, files{"inbox/a": "tax 1", "inbox/b": "rent 2", "elsewhere/c": "food 3", "out/rent": "a file"})
	must(t, os.Symlink("../elsewhere", filepath.Join(root, "out/tax")))
	must(t, os.Symlink("../elsewhere/c", filepath.Join(root, "inbox/c")))
	before := snapshot(t, root)
	says(t, newJob(root).mustSort(t), "tax is a link", "rent is not a folder", "c: a link")
	equal(t, snapshot(t, root), before)
}

func TestUndoFindsTheInboxOfATargetBehindALink(t *testing.T) {
	root := t.TempDir()
	write(t, root, files{"inbox/a\nb": "tax 1", "far/away/old": "old"})
	must(t, os.Symlink("far/away", filepath.Join(root, "out")))
	before := snapshot(t, root)
	t.Chdir(root)
	says(t, newJob(".").mustSort(t))
	t.Chdir("out")
	says(t, job{target: "."}.mustUndo(t))
	equal(t, snapshot(t, root), before)
}

func TestSortCrossesRealFileSystems(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir()) // where the other file system is noted
	other, err := os.MkdirTemp("/dev/shm", "doccls-test-")
	if err != nil {
		t.Skip("needs /dev/shm as a second file system")
	}
	t.Cleanup(func() { _ = os.RemoveAll(other) })
	j := job{inbox: t.TempDir(), target: other}
	write(t, j.inbox, files{"a": "tax 1"})
	if err := os.Link(filepath.Join(j.inbox, "a"), filepath.Join(other, "a")); !errors.Is(err, errCrossDevice) {
		t.Skip("/dev/shm is on the temporary folder's file system")
	}
	before := snapshot(t, j.inbox)
	says(t, j.mustSort(t))
	equal(t, snapshot(t, filepath.Join(other, "tax")), before)
	equal(t, contents(t, j.inbox), files{})
	says(t, j.mustUndo(t))
	equal(t, snapshot(t, j.inbox), before)
}

func TestEveryWayOfRenamingRefusesATakenName(t *testing.T) {
	for _, rename := range []func(from, to string) error{renameNew, renameByLink, renameByClaim} {
		root := t.TempDir()
		write(t, root, files{"a": "mine", "b": "theirs"})
		if err := rename(filepath.Join(root, "a"), filepath.Join(root, "b")); !errors.Is(err, fs.ErrExist) {
			t.Errorf("onto a taken name, got %v", err)
		}
		must(t, rename(filepath.Join(root, "a"), filepath.Join(root, "c")))
		equal(t, contents(t, root), files{"b": "theirs", "c": "mine"})
	}
}
