package corpora

import (
	"errors"
	"path"
	"slices"
	"strings"
)

var errLink = errors.New("a link, not a file of the archive")

// archive emits the files of a tar or zip archive. Those of a named archive of
// labelled data take their labels from their folders; those of an archive in a
// class folder inherit its label.
func (s *scan) archive(c *content, named bool) error {
	if c.depth >= s.MaxDepth {
		return s.errTooDeep()
	}
	if c.kind == zipArchive {
		return s.zip(c, named)
	}
	return s.tar(c, named)
}

// inside returns the entry for a stored name, or false if that is clutter or
// excluded. The entry's key is its path in the archive.
func (c *content) inside(stored string, size int64) (entry, bool) {
	name := memberPath(stored)
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || isClutter(part) {
			return entry{}, false
		}
	}
	if c.exclude.match("", name) {
		return entry{}, false
	}
	return entry{
		id: c.id + "/" + name, key: name, name: name, labels: c.labels,
		size: size, depth: c.depth + 1, budget: c.budget,
	}, true
}

// memberPath is a stored name without any "./", "../" or leading "/".
func memberPath(stored string) string { return cleanName(path.Clean("/" + stored)[1:]) }

// linksBack says whether a symbolic link leads to a folder that it lies in.
func linksBack(name, target string) bool {
	to := path.Join("/", path.Dir(name), target)
	return !path.IsAbs(target) && (to == "/" || strings.HasPrefix("/"+name+"/", to+"/"))
}

// sorted emits an archive's files in the order of their paths, as if it had
// been unpacked: of two with one name, the later counts.
func (s *scan) sorted(c *content, files []entry, named bool) error {
	slices.SortStableFunc(files, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	slices.Reverse(files)
	files = slices.CompactFunc(files, func(a, b entry) bool { return a.key == b.key })
	slices.Reverse(files)
	wrapper := ""
	if named {
		if read, err := s.shards(c.id, s.shardMembers(files), splitTablesInArchive); read {
			return err
		}
		wrapper = wrappingFolder(files)
	}
	labelled := named && !s.Unlabelled
	if labelled && len(files) > 0 && !slices.ContainsFunc(files, func(e entry) bool { return strings.Contains(e.key, "/") }) {
		return errNoClasses
	}
	if labelled {
		s.warnOfSplits(c.id, topFolders(files, wrapper), splitArchive)
	}
	var labels labelCache
	return s.queued(func(q *queue) error {
		for i, e := range files {
			files[i] = entry{} // The consumer decides how long the text lives.
			if e.key = strings.TrimPrefix(e.key, wrapper); !named {
				e.key = c.key + "/" + e.key
			}
			if !labelled || s.classify(&e, &labels) {
				if err := q.add(e); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// topFolders returns the names, with their slashes, of the folders that sorted files lie in.
func topFolders(files []entry, wrapper string) (names []string) {
	for _, e := range files {
		key := strings.TrimPrefix(e.key, wrapper)
		top := key[:strings.IndexByte(key, '/')+1]
		if top != "" && (len(names) == 0 || names[len(names)-1] != top) {
			names = append(names, top)
		}
	}
	return names
}

// wrappingFolder returns the name and slash of an archive's only top folder,
// if that holds folders in turn, and otherwise "".
func wrappingFolder(files []entry) string {
	wrapper, deep := "", false
	for _, e := range files {
		top, rest, inFolder := strings.Cut(e.key, "/")
		if !inFolder {
			continue
		}
		if wrapper != "" && top != wrapper {
			return ""
		}
		wrapper, deep = top, deep || strings.Contains(rest, "/")
	}
	if !deep {
		return ""
	}
	return wrapper + "/"
}
