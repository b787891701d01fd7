package filing

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"golang.org/x/text/unicode/norm"
)

// ErrFiledAlready is the Err of a move that is not needed.
var ErrFiledAlready = errors.New("already in its class folder")

// A Move is what is to happen to one file, or what has.
type Move struct {
	// From and To are the file's paths before and after.
	From, To string
	// Err says why the file stays where it is.
	Err error
}

// A Plan says where the files of an inbox go. Making one changes nothing.
type Plan struct {
	// Moves has one element for each call of Add.
	Moves []Move

	inbox   *Inbox
	copy    bool
	folders map[string]string // the target's folders, by their names in NFC
	taken   map[string]bool   // the folded paths that have been given out
	series  map[string]*series
}

// A series is the names "a.txt", "a (2).txt" and so on in one folder.
type series struct {
	used   int
	filled map[digest]string // for copying, the content of the names that exist
}

// NewPlan returns an empty plan to move the inbox's files, or to copy them.
func (in *Inbox) NewPlan(copying bool) *Plan {
	p := &Plan{
		inbox: in, copy: copying,
		folders: make(map[string]string), taken: make(map[string]bool), series: make(map[string]*series),
	}
	entries, _ := os.ReadDir(in.target) // it may not exist yet
	for _, e := range entries {
		if name := norm.NFC.String(e.Name()); name == e.Name() || p.folders[name] == "" {
			p.folders[name] = e.Name()
		}
	}
	return p
}

// Add plans for the inbox's file with this name to go into a label's folder.
func (p *Plan) Add(name, label string) {
	m := Move{From: p.inbox.Path(name)}
	m.To, m.Err = p.destination(m.From, path.Base(name), label)
	p.Moves = append(p.Moves, m)
}

func (p *Plan) destination(from, base, label string) (string, error) {
	if _, err := regularFile(from); err != nil {
		return "", err
	}
	folder := folderName(label, runtime.GOOS == "windows")
	if existing, ok := p.folders[folder]; ok {
		folder = existing
	}
	dir := filepath.Join(p.inbox.target, folder)
	if err := checkFolder(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if sameFile(dir, filepath.Dir(from)) {
		return from, ErrFiledAlready
	}
	s := p.series[filepath.Join(dir, base)]
	if s == nil {
		s = &series{filled: make(map[digest]string)}
		p.series[filepath.Join(dir, base)] = s
	}
	for {
		to := filepath.Join(dir, numbered(base, s.used+1))
		_, err := os.Lstat(to)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return "", fmt.Errorf("cannot look into %s: %w", dir, cause(err))
		case err == nil && p.copy:
			if f, err := fingerprintOf(to); err == nil {
				s.filled[f.digest] = to
			}
		case err != nil && !p.taken[folded(to)]:
			// Copying the same inbox again must not double what was copied.
			if len(s.filled) > 0 {
				if f, err := fingerprintOf(from); err == nil && s.filled[f.digest] != "" {
					return s.filled[f.digest], ErrFiledAlready
				}
			}
			p.taken[folded(to)] = true
			return to, nil
		}
		s.used++
	}
}

// checkFolder refuses a class folder that is a link, which could lead anywhere.
func checkFolder(dir string) error {
	info, err := os.Lstat(dir)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", dir, cause(err))
	case info.Mode()&fs.ModeSymlink != 0:
		return fmt.Errorf("%s is a link, which is not followed", dir)
	case !info.IsDir():
		return fmt.Errorf("%s is not a folder", dir)
	}
	return nil
}
