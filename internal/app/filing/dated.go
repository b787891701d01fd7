package filing

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/doccls/doccls/internal/document/archive"
)

// A datedFolder is one of a class's folders in the target, such as Tax/2024/03.
type datedFolder []datedName

// A datedName has the zero date if it is a part of the class.
type datedName struct {
	name string
	date archive.Date
}

func (f datedFolder) String() string {
	names := make([]string, len(f))
	for i, n := range f {
		names[i] = n.name
	}
	return strings.Join(names, "/")
}

// at returns the folder that is laid out as this one is, for a time, and how many
// of the first dates it shares. One that it cannot name gives -1.
func (f datedFolder) at(t time.Time) (folder datedFolder, shared int) {
	folder, differs := slices.Clone(f), false
	for i, n := range f {
		switch name := n.date.NameFor(t); {
		case n.date == archive.Date{}:
		case name == "":
			return nil, -1
		case !strings.EqualFold(name, n.name):
			folder[i].name, differs = name, true
		case !differs:
			shared++
		}
	}
	return folder, shared
}

// datedFolders returns the folders below dir whose paths come to a class's once
// dates are left out. Above is the path of dir in the target.
func (p *Plan) datedFolders(dir string, above datedFolder, class []string) (found []datedFolder) {
	const deepest = 3 // year, month and day; it also ends a loop of links
	var last archive.Date
	dates := 0
	for _, n := range above {
		if last = n.date; last != (archive.Date{}) {
			dates++
		}
	}
	if len(class) == 0 {
		found = append(found, above)
	}
	subfolders := p.subfolders(dir)
	for _, key := range slices.Sorted(maps.Keys(subfolders)) {
		date, isDate := archive.DateOf(key, last)
		below, path := append(slices.Clip(above), datedName{subfolders[key], date}), filepath.Join(dir, subfolders[key])
		if isDate && dates < deepest {
			found = append(found, p.datedFolders(path, below, class)...)
		} else if len(class) > 0 && key == class[0] {
			found = append(found, p.datedFolders(path, below, class[1:])...)
		}
	}
	return found
}

// foldersOf returns a label's folders: the plain one, which need not exist, and
// those with dates.
func (p *Plan) foldersOf(label string) []datedFolder {
	if p.classFolders[label] == nil {
		folder := p.folders.of(label)
		p.classFolders[label] = []datedFolder{{{name: p.spelled(folder)}}}
		if p.folders.dated {
			p.classFolders[label] = append(p.classFolders[label], inOneLanguage(p.datedFolders(p.inbox.target, nil, strings.Split(folder, "/")))...)
		}
	}
	return p.classFolders[label]
}

// inOneLanguage lets the other folders say which language one such as April is in.
func inOneLanguage(folders []datedFolder) []datedFolder {
	common := archive.AnyLanguage
	for _, n := range slices.Concat(folders...) {
		common &= cmp.Or(n.date.Languages&common, common)
	}
	for _, folder := range folders {
		for i, n := range folder {
			folder[i].date.Languages = cmp.Or(n.date.Languages&common, n.date.Languages)
		}
	}
	return folders
}

// folderFor returns a label's folder for a file of this time. It follows the
// class's folder that comes nearest to the time, or else its latest.
func (p *Plan) folderFor(label string, t time.Time) string {
	folder, _ := slices.MaxFunc(p.foldersOf(label), func(a, b datedFolder) int {
		_, sharedA := a.at(t)
		_, sharedB := b.at(t)
		return cmp.Or(sharedA-sharedB, slices.CompareFunc(a.starts(), b.starts(), time.Time.Compare))
	}).at(t)
	return folder.String()
}

func (f datedFolder) starts() (starts []time.Time) {
	for _, n := range f {
		if n.date != (archive.Date{}) {
			starts = append(starts, n.date.Start)
		}
	}
	return starts
}
