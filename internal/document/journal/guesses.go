package journal

import (
	"path"

	"golang.org/x/text/unicode/norm"
)

// Guesses are the files that a model has filed in one archive. Paths are
// slash-separated, in NFC, and relative to the archive.
type Guesses struct {
	// files holds the last that was put at each path, by its name and then its folder.
	files map[string]map[string]placed
	// folders holds the number of the first journal that used each.
	folders  map[string]int
	journals int
}

type placed struct {
	Fingerprint
	journal  int
	labelled bool
}

// Add takes the archive's next journal.
func (g *Guesses) Add(j *Journal) {
	if g.journals++; g.files == nil {
		g.files, g.folders = map[string]map[string]placed{}, map[string]int{}
	}
	for _, e := range j.Entries {
		if e.Unsure || e.State == Settled {
			continue
		}
		folder, name := path.Split(norm.NFC.String(e.To))
		if g.files[name] == nil {
			g.files[name] = map[string]placed{}
		}
		g.files[name][folder] = placed{e.Fingerprint, g.journals, j.Labelled}
		if g.folders[folder] == 0 {
			g.folders[folder] = g.journals
		}
	}
}

// Has reports whether a file is a guess that nobody has moved, renamed or edited. It asks
// is whether that file has some content, and exists whether a folder is still there.
func (g *Guesses) Has(file string, is func(Fingerprint) bool, exists func(folder string) bool) bool {
	folder, name := path.Split(file)
	if p, ok := g.files[name][folder]; ok {
		return !p.labelled && is(p.Fingerprint)
	}
	// To give a whole folder a new name says nothing of any file in it.
	for former, p := range g.files[name] {
		isNew := g.folders[folder] == 0 || g.folders[folder] > p.journal
		if isNew && !p.labelled && !exists(former) && is(p.Fingerprint) {
			return true
		}
	}
	return false
}
