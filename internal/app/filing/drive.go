package filing

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A landmark is a folder as it was last seen. It tells the folder from the bare
// mount point that takes its place, where files would be hidden by the next mount.
type landmark struct {
	dir        string
	info       fs.FileInfo
	subfolders []string
}

// landmarkFor returns the nearest folder, from dir upwards, that has subfolders.
func landmarkFor(dir string) landmark {
	l := landmark{dir: dir}
	l.info, _ = os.Stat(dir)
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if !e.Type().IsRegular() && !isHidden(e.Name()) {
			l.subfolders = append(l.subfolders, e.Name())
		}
	}
	if l.subfolders == nil && filepath.Dir(dir) != dir {
		return landmarkFor(filepath.Dir(dir))
	}
	return l
}

// stands reports whether the folder is still there. A drive that is mounted again
// may be a new device, and is known by most of its subfolders.
func (l landmark) stands() bool {
	now := landmarkFor(l.dir)
	kept := slices.DeleteFunc(now.subfolders, func(name string) bool {
		_, known := slices.BinarySearch(l.subfolders, name)
		return !known
	})
	return now.dir == l.dir && (os.SameFile(now.info, l.info) || 2*len(kept) > len(l.subfolders))
}

func errAway(dir string) error {
	return fmt.Errorf("%s is missing or bare, as when a drive is not mounted; files wait in the inbox", dir)
}

// checkPresent refuses what is known to be away: a drive that is not mounted, or the
// archive that the model was learned from.
func (j Job) checkPresent() error {
	if into := filepath.Clean(j.Into); j.IntoWasLearned && landmarkFor(into).dir != into {
		return errAway(j.Into)
	}
	return cmp.Or(j.checkMounted(j.Into), j.checkMounted(cmp.Or(j.UnsureInto, j.Into)))
}

// checkDrives refuses to file while the archive, or the folder for review, seems
// to be on a drive that is away. Otherwise it notes how they look.
func (s *watcher) checkDrives() error {
	if !s.Apply {
		return nil
	}
	if err := s.checkPresent(); err != nil {
		return err
	}
	for _, dir := range []string{s.arrivals.inbox.target, s.arrivals.inbox.review} {
		if dir == "" {
			continue
		}
		if last, seen := s.landmarks[dir]; seen && !last.stands() {
			return errAway(dir)
		}
		if isInEmptyFolder(dir) {
			return fmt.Errorf("%w until it is mounted or made", errAway(dir))
		}
		s.landmarks[dir] = landmarkFor(dir)
	}
	return nil
}

// isInEmptyFolder reports whether dir is missing, and nothing is in the nearest
// folder above it. That is all that shows of a drive that was away from the start.
func isInEmptyFolder(dir string) bool {
	missing := countMissing(dir)
	for range missing {
		dir = filepath.Dir(dir)
	}
	entries, err := os.ReadDir(dir)
	return missing > 0 && err == nil && len(entries) == 0
}
