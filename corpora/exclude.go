package corpora

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/internal/base/setting"
)

// Globs choose files and folders by their paths.
type Globs struct {
	patterns []glob
}

type glob struct {
	pattern               string
	anchored, foldersOnly bool
}

// plainBraces keeps doublestar from reading alternatives in a name such as {draft}.
var plainBraces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

// NewGlobs reads patterns of [path.Match], in which "**" stands for any number
// of folders. A pattern matches at any depth, unless it starts with "/" or "./",
// and only folders if it ends in "/". A folder's match takes in all that it holds.
func NewGlobs(patterns ...string) (*Globs, error) {
	g := &Globs{}
	for _, pattern := range patterns {
		slashed := filepath.ToSlash(pattern)
		p := glob{plainBraces.Replace(plainPath(pattern)), path.IsAbs(slashed) || strings.HasPrefix(slashed, "./"), isFolder(slashed)}
		if p.pattern == "" || p.pattern == "." || !doublestar.ValidatePattern(p.pattern) {
			return nil, setting.Errorf("%q is no pattern of file names; check %v", pattern, setting.Exclude)
		}
		g.patterns = append(g.patterns, p)
	}
	return g, nil
}

func plainPath(name string) string {
	return strings.TrimPrefix(path.Clean(norm.NFC.String(filepath.ToSlash(name))), "/")
}

// match says whether a pattern matches key, or a folder on the way to it. Key is
// a path inside root, and ends in "/" if it is a folder's. A pattern may also
// start with the root, as a shell completes it, but never matches that alone.
func (g *Globs) match(root, key string) bool {
	if g == nil {
		return false
	}
	for _, p := range g.patterns {
		first, _, _ := strings.Cut(p.pattern, "/")
		inside, fromRoot := p.pattern, strings.HasPrefix(plainPath(root)+"/", first+"/")
		if !p.anchored {
			inside = "**/" + inside
		}
		for name := path.Clean(key); name != "."; name = path.Dir(name) {
			if (name != key || !p.foldersOnly) &&
				(doublestar.MatchUnvalidated(inside, name) || fromRoot && doublestar.MatchUnvalidated(p.pattern, path.Join(plainPath(root), name))) {
				return true
			}
		}
	}
	return false
}
