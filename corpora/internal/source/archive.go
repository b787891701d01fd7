package source

import (
	"errors"
	"path"
	"slices"
	"strings"
)

var (
	errLink      = errors.New("a link, not a file of the archive")
	errIrregular = errors.New("not a regular file")
)

// Members returns the files of a tar or zip archive in the order of their keys,
// as if it had been unpacked: of two with one name, the later counts.
func (f *File) Members() (files []Entry, err error) {
	switch {
	case f.depth >= f.opener.MaxDepth:
		return nil, f.opener.errTooDeep()
	case f.Kind == Zip:
		files, err = f.zipMembers()
	default:
		files, err = f.newTarReader().all()
	}
	slices.Reverse(files)
	slices.SortStableFunc(files, func(a, b Entry) int { return strings.Compare(a.Key, b.Key) })
	files = slices.CompactFunc(files, func(a, b Entry) bool { return a.Key == b.Key })
	if err != nil || f.opener.Filing == nil {
		return files, err
	}
	return f.opener.Filing.unpack(files)
}

// TreeOf returns the tree of sorted files.
func TreeOf(files []Entry) Tree {
	var top []string
	for _, e := range files {
		if slash := strings.IndexByte(e.Key, '/'); slash >= 0 {
			e.Key = e.Key[:slash+1]
		}
		if len(top) == 0 || top[len(top)-1] != e.Key {
			top = append(top, e.Key)
		}
	}
	return Tree{top, slices.Values(files)}
}

// member returns the entry for a stored name, or false if that is clutter or excluded.
func (f *File) member(stored string, size int64) (Entry, bool) {
	name := memberPath(stored)
	e := Entry{ID: f.ID + "/" + name, Key: name, Name: name, Labels: f.Labels, size: size, depth: f.depth + 1, budget: f.budget}
	if _, _, isState := stateFile(name); isState {
		return e, f.opener.Filing != nil
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || isClutter(part) {
			return Entry{}, false
		}
	}
	return e, !f.opener.Exclude("", name)
}

// memberPath is a stored name without any "./", "../" or leading "/".
func memberPath(stored string) string { return CleanName(path.Clean("/" + stored)[1:]) }

// linksBack says whether a symbolic link leads to a folder that it lies in.
func linksBack(name, target string) bool {
	to := path.Join("/", path.Dir(name), target)
	return !path.IsAbs(target) && (to == "/" || strings.HasPrefix("/"+name+"/", to+"/"))
}
