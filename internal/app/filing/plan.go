package filing

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/document/journal"
)

// The reasons why a file that could be moved is not.
var (
	errFiledAlready = errors.New("its copy is in the archive")
	errDuplicate    = errors.New("its bytes are in the archive")
	errInboxIsClass = errors.New("its class folder is the inbox")
	errNowhere      = errors.New("it has no folder to go to")
)

// A Move is what is to happen to one file, or what has.
type Move struct {
	// From and To are the file's paths before and after.
	From, To string
	// Err says why the file stays where it is.
	Err error

	twin   string // a file of the archive with the same bytes
	unsure bool   // To is in the folder for review
	done   bool   // it has been made
}

// A Plan says where the files of an inbox go. Making one changes nothing.
type Plan struct {
	// Moves has one element for each file that was added.
	Moves []Move

	inbox                *Inbox
	copy, duplicatesStay bool
	labelled             bool // by a person
	folders              Folders
	twins                twins
	spellings            map[string]map[string]string // each folder's subfolders, by their names in NFC
	classFolders         map[string][]datedFolder     // by label
	taken                map[string]bool              // the folded paths that have been given out
	used                 map[string]int               // how many of "a.txt", "a (2).txt" and so on are not free
}

// newPlan returns an empty plan to move the inbox's files, or to copy them.
func (in *Inbox) newPlan(copying bool, folders Folders) *Plan {
	p := &Plan{
		inbox: in, copy: copying, folders: folders, classFolders: make(map[string][]datedFolder),
		spellings: make(map[string]map[string]string), taken: make(map[string]bool), used: make(map[string]int),
	}
	// No file may take the name of a class folder that has yet to be made.
	for _, folder := range folders.byLabel {
		for ; strings.Contains(folder, "/"); folder = path.Dir(folder) {
			p.taken[folded(filepath.Join(in.target, filepath.FromSlash(folder)))] = true
		}
	}
	return p
}

// add plans for the inbox's file with this name to go into a label's folder.
func (p *Plan) add(name, label string) {
	p.addMove(Move{From: p.inbox.Path(name)}, func() (string, error) {
		info, err := journal.RegularFile(p.inbox.Path(name))
		if err != nil {
			return "", err
		}
		folder := p.folderFor(label, info.ModTime())
		return filepath.Join(p.inbox.target, filepath.FromSlash(folder)), checkWay(p.inbox.target, folder)
	})
}

// addUnsure plans for a file to go into the folder for review.
func (p *Plan) addUnsure(name string) {
	p.addMove(Move{From: p.inbox.Path(name), unsure: true}, func() (string, error) { return p.inbox.review, nil })
}

// addStaying plans for a file to stay, and only looks whether it has a twin.
func (p *Plan) addStaying(name string) {
	p.addMove(Move{From: p.inbox.Path(name)}, func() (string, error) { return "", errNowhere })
}

func (p *Plan) addMove(m Move, folder func() (string, error)) {
	m.twin, m.Err = p.twinOf(m.From)
	if m.Err == nil {
		var dir string
		if dir, m.Err = folder(); m.Err == nil {
			m.To, m.Err = p.freeName(m.From, dir)
		}
	}
	if m.Err == nil {
		p.twins.plan(m.From, m.To)
	}
	p.Moves = append(p.Moves, m)
}

// twinOf returns where the archive has a file's bytes, if it does, and an error
// if the file is to stay for that.
func (p *Plan) twinOf(from string) (string, error) {
	places := p.twins.of(from)
	if len(places) == 0 {
		return "", nil
	}
	if info, err := journal.RegularFile(from); err == nil && p.copy {
		// Copying the same inbox again must not double what was copied.
		if i := slices.IndexFunc(places, func(at place) bool { return at.isCopyOf(info) }); i >= 0 {
			return places[i].path, errFiledAlready
		}
	}
	if p.duplicatesStay {
		return places[0].path, errDuplicate
	}
	return places[0].path, nil
}

// spelled returns a class folder as the target spells it, which may be in NFD.
func (p *Plan) spelled(folder string) string {
	dir, names := p.inbox.target, strings.Split(folder, "/")
	for i, name := range names {
		if existing, ok := p.subfolders(dir)[name]; ok {
			names[i] = existing
		}
		dir = filepath.Join(dir, names[i])
	}
	return strings.Join(names, "/")
}

// subfolders returns the names of those in dir, by their spelling in NFC.
func (p *Plan) subfolders(dir string) map[string]string {
	if known, ok := p.spellings[dir]; ok {
		return known
	}
	spellings := make(map[string]string)
	p.spellings[dir] = spellings
	entries, _ := os.ReadDir(dir) // it may not exist yet
	for _, e := range entries {
		name := norm.NFC.String(e.Name())
		if !e.Type().IsRegular() && (name == e.Name() || spellings[name] == "") {
			spellings[name] = e.Name()
		}
	}
	return spellings
}

// freeName gives out a path in dir for the file at from.
func (p *Plan) freeName(from, dir string) (string, error) {
	if _, err := journal.RegularFile(from); err != nil {
		return "", err
	}
	if sameFile(dir, filepath.Dir(from)) {
		return "", errInboxIsClass
	}
	base := filepath.Base(from)
	for series := filepath.Join(dir, base); ; p.used[series]++ {
		to := filepath.Join(dir, numbered(base, p.used[series]+1))
		_, err := os.Lstat(to)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return "", fmt.Errorf("cannot look into %s: %w", dir, atomicfile.Cause(err))
		case err != nil && !p.taken[folded(to)]:
			p.taken[folded(to)] = true
			return to, nil
		}
	}
}
