package corpora

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/internal/base/setting"
)

// Globs choose files and folders by their paths.
type Globs struct {
	patterns []glob
}

type glob struct {
	steps       []string
	foldersOnly bool
}

// NewGlobs reads patterns of [path.Match], in which "**" stands for any number
// of folders. A pattern matches at any depth, unless it starts with "/" or "./",
// and only folders if it ends in "/". A folder's match takes in all that it holds.
func NewGlobs(patterns ...string) (*Globs, error) {
	g := &Globs{}
	for _, pattern := range patterns {
		slashed := norm.NFC.String(filepath.ToSlash(pattern))
		steps := stepsOf(slashed)
		isBad := func(step string) bool {
			_, err := path.Match(step, "")
			return err != nil
		}
		if len(steps) == 0 || slices.ContainsFunc(steps, isBad) {
			return nil, setting.Errorf("%q is no pattern of file names; check %v", pattern, setting.Exclude)
		}
		if !strings.HasPrefix(slashed, "/") && !strings.HasPrefix(slashed, "./") {
			steps = slices.Insert(steps, 0, "**")
		}
		g.patterns = append(g.patterns, glob{steps, strings.HasSuffix(slashed, "/")})
	}
	return g, nil
}

func stepsOf(slashed string) []string {
	return slices.DeleteFunc(strings.Split(slashed, "/"), func(step string) bool { return step == "" || step == "." })
}

// match says whether a pattern matches key, or a folder on the way to it. Key is
// a path inside root, and ends in "/" if it is a folder's. A pattern may also
// start with the root, as a shell completes it, but never matches that alone.
func (g *Globs) match(root, key string) bool {
	if g == nil || len(g.patterns) == 0 {
		return false
	}
	inner := stepsOf(key)
	whole := append(stepsOf(norm.NFC.String(filepath.ToSlash(root))), inner...)
	for _, p := range g.patterns {
		for beyond := range inner {
			if beyond == 0 && p.foldersOnly && !strings.HasSuffix(key, "/") {
				continue
			}
			if matchSteps(p.steps, inner[:len(inner)-beyond]) || p.startsWithRoot(whole[:len(whole)-beyond]) {
				return true
			}
		}
	}
	return false
}

func (p glob) startsWithRoot(whole []string) bool {
	steps := p.steps
	if steps[0] == "**" {
		steps = steps[1:]
	}
	return len(steps) > 0 && steps[0] == whole[0] && matchSteps(steps, whole)
}

func matchSteps(pattern, steps []string) bool {
	switch {
	case len(pattern) == 0:
		return len(steps) == 0
	case pattern[0] == "**":
		return matchSteps(pattern[1:], steps) || len(steps) > 0 && matchSteps(pattern, steps[1:])
	case len(steps) == 0:
		return false
	}
	ok, _ := path.Match(pattern[0], steps[0]) // NewGlobs has checked it.
	return ok && matchSteps(pattern[1:], steps[1:])
}
