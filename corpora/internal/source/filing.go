package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/document/archive"
	"github.com/doccls/doccls/internal/document/journal"
)

// ErrFiled is corpora.ErrFiled.
var ErrFiled = errors.New("sort filed it and nobody has moved it since, so its folder is a guess")

// Filing obeys what sorts have noted in the archives that labelled data lies in, or
// holds. It leaves out the folders that are no classes, and gives each guess [ErrFiled].
type Filing struct {
	// Warn is told of each folder.
	Warn       Warn
	TrustFiled bool
	// archives are by folder. One that was never sorted into has nil.
	archives map[string]*sorted
}

// sorted is what an archive's state folder says.
type sorted struct {
	dir     string
	unfiled []string
	guesses journal.Guesses
	last    int // the number of the last journal that was read
	exists  func(folder string) bool
}

// A place is a folder's path in an archive: "", or one that ends in "/".
type place struct {
	*sorted
	path string
}

// read takes in one file of the state folder.
func (f *Filing) read(a *sorted, name string, open func() ([]byte, error)) error {
	number, list := journal.Number(name), path.Base(archive.UnfiledList)
	if name != list && (number == 0 || f.TrustFiled) {
		return nil
	}
	text, err := open()
	var j *journal.Journal
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err == nil && name == list:
		a.unfiled, err = archive.ParseUnfiled(text)
	case err == nil:
		j, _, err = journal.Parse(text)
	}
	switch file := path.Join(a.dir, archive.StateFolder, name); {
	case err != nil && name == list:
		return fmt.Errorf("%s: %w", file, atomicfile.Cause(err))
	case err != nil:
		return setting.Errorf("%s: %w; without it, guesses cannot be told from labels, and %v takes both", file, atomicfile.Cause(err), setting.TrustFiled)
	case j != nil:
		a.guesses.Add(j)
		a.last = number
	}
	return nil
}

// archiveAt returns nil if dir has no state folder.
func (f *Filing) archiveAt(fsys fs.FS, dir string) (*sorted, error) {
	if a, seen := f.archives[dir]; seen {
		return a, nil
	}
	if f.archives == nil {
		f.archives = map[string]*sorted{}
	}
	exists := func(folder string) bool {
		info, err := fs.Stat(fsys, join(dir, strings.TrimSuffix(folder, "/")))
		return err == nil && info.IsDir()
	}
	if f.archives[dir] = nil; !exists(archive.StateFolder) {
		return nil, nil
	}
	items, err := fs.ReadDir(fsys, join(dir, archive.StateFolder))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", join(dir, archive.StateFolder), atomicfile.Cause(err))
	}
	a := &sorted{dir: dir, exists: exists}
	for i := 0; i < len(items) && err == nil; i++ {
		err = f.readIn(fsys, a, items[i].Name())
	}
	f.archives[dir] = a
	return a, err
}

func (f *Filing) readIn(fsys fs.FS, a *sorted, name string) error {
	return f.read(a, name, func() ([]byte, error) { return fs.ReadFile(fsys, join(a.dir, archive.StateFolder+"/"+name)) })
}

// join is not path.Join, which would take "link/.." for ".".
func join(dir, name string) string {
	return strings.TrimPrefix(strings.TrimSuffix(dir, "/")+"/"+name, "./")
}

// enter returns the places of a folder that has just been listed, given those of its parent.
func (f *Filing) enter(fsys fs.FS, dir string, outer []place) (places []place, err error) {
	for _, p := range outer {
		places = append(places, place{p.sorted, p.path + CleanName(filepath.Base(dir)) + "/"})
		// A watcher may have filed more meanwhile. Its journal comes before its files.
		for last := -1; last < p.last && err == nil; {
			last = p.last
			err = f.readIn(fsys, p.sorted, journal.Name(last+1))
		}
	}
	if err != nil {
		return nil, err
	}
	a, err := f.archiveAt(fsys, filepath.ToSlash(dir))
	if a != nil {
		places = append(places, place{a, ""})
	}
	return places, err
}

// find is enter for a path without links, whose parent is not known.
func (f *Filing) find(fsys fs.FS, dir string) (outer []place, err error) {
	if parent := filepath.Dir(dir); parent != dir {
		if outer, err = f.find(fsys, parent); err != nil {
			return nil, err
		}
	}
	return f.enter(fsys, dir, outer)
}

// isUnfiled reports whether a folder's subfolder is listed as no class, and then says so.
func (f *Filing) isUnfiled(places []place, name, id string) bool {
	listed := slices.ContainsFunc(places, func(p place) bool {
		return slices.ContainsFunc(p.unfiled, func(folder string) bool { return CleanName(path.Clean(folder))+"/" == p.path+name })
	})
	if listed {
		f.Warn("", fmt.Errorf("%s is passed over: %s lists it as a folder of files that wait to be sorted", id, archive.UnfiledList))
	}
	return listed
}

// isGuess reads a folder's file only if it has the size of a guess, but not its time.
func isGuess(places []place, name string, stamp journal.Stamp, open func() (io.Reader, error)) bool {
	is := func(filed journal.Fingerprint) bool {
		if filed.Size != stamp.Size || filed.Stamp == stamp {
			return filed.Stamp == stamp
		}
		content, err := open()
		if err != nil {
			return false // Whoever reads it reports that.
		}
		if file, ok := content.(io.Closer); ok {
			defer file.Close() //nolint:errcheck // It was only read.
		}
		digest, _, err := journal.DigestOf(content)
		return err == nil && digest == filed.Digest
	}
	return slices.ContainsFunc(places, func(p place) bool { return p.guesses.Has(p.path+name, is, p.exists) })
}

// stateFile parts the key of a file in a state folder into the archive's prefix and the file's name.
func stateFile(key string) (prefix, name string, ok bool) {
	folder, name := path.Split(key)
	prefix, ok = strings.CutSuffix(folder, archive.StateFolder+"/")
	return prefix, name, ok && (prefix == "" || strings.HasSuffix(prefix, "/"))
}

// unpack does for the sorted files of a tar or zip archive what a walk does for a folder's.
func (f *Filing) unpack(files []Entry) ([]Entry, error) {
	archives := map[string]*sorted{}
	for _, e := range files {
		prefix, name, ok := stateFile(e.Key)
		if !ok || e.Err != nil {
			continue
		}
		if archives[prefix] == nil {
			archives[prefix] = &sorted{dir: prefix, exists: func(folder string) bool {
				i, _ := slices.BinarySearchFunc(files, prefix+folder, func(e Entry, key string) int { return strings.Compare(e.Key, key) })
				return i < len(files) && strings.HasPrefix(files[i].Key, prefix+folder)
			}}
		}
		if err := f.read(archives[prefix], name, e.content); err != nil {
			return nil, err
		}
	}
	if len(archives) == 0 {
		return files, nil
	}
	var kept []Entry
	for _, e := range files {
		if _, _, isState := stateFile(e.Key); !isState && f.admit(archives, &e) {
			kept = append(kept, e)
		}
	}
	return kept, nil
}

// admit follows a packed file's path down from the top.
func (f *Filing) admit(archives map[string]*sorted, e *Entry) bool {
	var places []place
	prefix := ""
	for name := range strings.SplitAfterSeq(e.Key, "/") {
		if a := archives[prefix]; a != nil {
			places = append(places, place{a, ""})
		}
		switch prefix += name; {
		case prefix == e.Key && e.Err == nil && isGuess(places, name, journal.Stamp{Size: e.size, Modified: -1}, e.open):
			e.Err = ErrFiled
		case f.isUnfiled(places, name, prefix):
			return false
		}
		for i := range places {
			places[i].path += name
		}
	}
	return true
}

func (e Entry) content() ([]byte, error) {
	r, err := e.open()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}
