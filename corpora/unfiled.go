package corpora

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/base/unfiled"
)

// noteUnfiled reads a folder's list of those in it where files wait to be
// sorted, if it has one and labels are wanted.
func (w *walk) noteUnfiled(folder string, items []fs.DirEntry) error {
	if w.s.Unlabelled || !slices.ContainsFunc(items, func(e fs.DirEntry) bool { return e.Name() == unfiled.Folder }) {
		return nil
	}
	text, err := fs.ReadFile(w.fsys, strings.TrimPrefix(folder+"/"+unfiled.Name, "./"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var places []string
	if err == nil {
		places, err = unfiled.Parse(text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", unfiled.Name, cause(err))
	}
	for _, place := range places {
		w.unfiled = append(w.unfiled, plainPath(folder+"/"+place))
	}
	return nil
}

// isUnfiled reports whether c is on such a list, and then says so.
func (w *walk) isUnfiled(c child) bool {
	listed := len(w.unfiled) > 0 && c.isFolder() && slices.Contains(w.unfiled, plainPath(c.path))
	if listed {
		w.s.warn("", fmt.Errorf("%s is passed over: %s lists it as a folder of files that wait to be sorted", c.path, unfiled.Name))
	}
	return listed
}

func plainPath(name string) string { return cleanName(path.Clean(filepath.ToSlash(name))) }
