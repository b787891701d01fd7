package filing

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/document/journal"
)

// realPath returns an absolute path with no link in it.
func realPath(dir string) (string, error) {
	if !filepath.IsAbs(dir) {
		// Abs would take ".." from the shell's name for the working directory.
		here, err := os.Getwd()
		if err == nil {
			here, err = filepath.EvalSymlinks(here)
		}
		if err != nil {
			return "", err
		}
		if filepath.VolumeName(dir) == "" && !os.IsPathSeparator(dir[0]) {
			dir = filepath.Join(here, dir)
		} else if dir, err = filepath.Abs(dir); err != nil {
			return "", err
		}
	}
	return filepath.EvalSymlinks(dir)
}

// futurePath is realPath for a folder that may have yet to be made.
func futurePath(dir string) (string, error) {
	if exists(dir) || dir == filepath.Dir(dir) {
		return realPath(dir)
	}
	above, err := futurePath(filepath.Dir(dir))
	return filepath.Join(above, filepath.Base(dir)), err
}

// countMissing counts the folders, from dir upwards, that do not exist.
func countMissing(dir string) (n int) {
	for ; !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		n++
	}
	return n
}

// recordFolder returns a folder as a journal in the target names it.
func recordFolder(target, dir string) (string, error) {
	target, errTarget := futurePath(target)
	dir, errDir := futurePath(dir)
	if relative, err := filepath.Rel(target, dir); err == nil {
		dir = relative
	}
	return filepath.ToSlash(dir), errors.Join(errTarget, errDir)
}

// findFolder undoes recordFolder, and prefers a path as short as the target's.
func findFolder(target, recorded string) (string, error) {
	dir := filepath.FromSlash(recorded)
	if filepath.IsAbs(dir) {
		return dir, nil
	}
	resolved, err := realPath(target)
	short, long := filepath.Join(target, dir), filepath.Join(resolved, dir)
	if sameFile(short, long) {
		return short, nil
	}
	return long, err
}

// placeIn returns the slash-separated path of dir in root, which is "." if they
// are one folder, and "" if dir lies elsewhere.
func placeIn(root, dir string) string {
	place, err := recordFolder(root, dir)
	if err != nil || place != "." && !journal.IsBelow(place) {
		return ""
	}
	return place
}

// checkWay refuses a class folder if it, or one between it and the target, is a
// link or no folder. It passes those that have yet to be made.
func checkWay(target, folder string) error {
	dir := target
	for name := range strings.SplitSeq(folder, "/") {
		dir = filepath.Join(dir, name)
		if err := checkFolder(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// checkFolder refuses a link, which could lead anywhere.
func checkFolder(dir string) error {
	info, err := os.Lstat(dir)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", dir, atomicfile.Cause(err))
	case info.Mode()&fs.ModeSymlink != 0:
		return fmt.Errorf("%s is a link, which is not followed", dir)
	case !info.IsDir():
		return fmt.Errorf("%s is not a folder", dir)
	}
	return nil
}

// removeEmpty removes up to n folders, from dir upwards, while they are empty.
func removeEmpty(dir string, n int) {
	for ; n > 0 && checkFolder(dir) == nil && os.Remove(dir) == nil; n-- {
		dir = filepath.Dir(dir)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
