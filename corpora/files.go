package corpora

import (
	"fmt"
	"slices"
)

// Files returns the paths of the files under a folder, in the order in which
// they are read, for a caller that takes shards one by one. It leaves out clutter,
// a job's marks such as _SUCCESS, notices such as a README, and what Exclude matches.
func (r Reader) Files(folder string) ([]string, error) {
	s, err := r.newScan()
	if err != nil {
		return nil, err
	}
	w := &walk{queue: &queue{s: s}, fsys: disk{}, root: folder, roots: []string{realPath(folder)}}
	return w.files(child{path: folder}, "")
}

func (w *walk) files(folder child, key string) (paths []string, err error) {
	if folder.target != "" {
		w.roots = append(w.roots, folder.target)
		defer func() { w.roots = w.roots[:len(w.roots)-1] }()
	}
	children, err := w.list(folder.path, key)
	if err != nil {
		return nil, err
	}
	for _, c := range slices.DeleteFunc(children, func(c child) bool { return isJobMark(c.key) || !c.isFolder() && isNotice(c.key) }) {
		switch {
		case c.err != nil:
			return nil, fmt.Errorf("%s: %w", c.path, cause(c.err))
		case c.isFolder():
			inner, err := w.files(c, key+c.key)
			if err != nil {
				return nil, err
			}
			paths = append(paths, inner...)
		default:
			paths = append(paths, c.path)
		}
	}
	return paths, nil
}
