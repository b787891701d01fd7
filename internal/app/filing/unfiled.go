package filing

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/document/archive"
	"github.com/doccls/doccls/internal/document/journal"
)

// checkNoClass refuses a folder of files that wait, if it was learned as a class.
func (in *Inbox) checkNoClass(dir string, folders Folders) error {
	place := placeIn(in.target, dir)
	if !folders.holdClass(place) {
		return nil
	}
	return fmt.Errorf("%s was learned as a class, so the model takes what waits there for filed; train again with --exclude %s",
		dir, output.ShellWord(literalGlob(place)))
}

// PatternsIn returns patterns that exclude these folders, and no others, from the
// data at root. A folder that lies elsewhere, or is "", has none.
func PatternsIn(root string, folders ...string) (patterns []string) {
	for _, dir := range folders {
		if dir != "" && journal.IsBelow(placeIn(root, dir)) {
			patterns = append(patterns, literalGlob(filepath.ToSlash(root)+"/"+placeIn(root, dir)))
		}
	}
	return patterns
}

// literalGlob returns the pattern of corpora.NewGlobs for one folder.
func literalGlob(folder string) string {
	return "./" + strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", `\`, `\\`).Replace(folder) + "/"
}

func (in *Inbox) checkReview(folders Folders) error {
	if in.review == "" {
		return nil
	}
	return in.checkNoClass(in.review, folders)
}

// listUnfiled notes in the target that a plan's inbox and its folder for review
// are no classes, if they lie there. A class folder that is sorted stays one.
func (t *Target) listUnfiled(p *Plan) error {
	waiting := []string{p.inbox.dir}
	if exists(p.inbox.review) || slices.ContainsFunc(p.Moves, func(m Move) bool { return m.unsure }) {
		waiting = append(waiting, p.inbox.review)
	}
	listed, err := archive.ReadUnfiled(t.dir)
	known := len(listed)
	for _, dir := range waiting {
		place := placeIn(t.dir, dir)
		if journal.IsBelow(place) && !p.folders.holdClass(place) && !slices.Contains(listed, place) {
			listed = append(listed, place)
		}
	}
	if err != nil || len(listed) == known {
		return err
	}
	return archive.WriteUnfiled(t.dir, listed)
}

// pruneUnfiled takes the folders that are gone off the list.
func (t *Target) pruneUnfiled() error {
	listed, err := archive.ReadUnfiled(t.dir)
	known := len(listed)
	listed = slices.DeleteFunc(listed, func(place string) bool { return !exists(filepath.Join(t.dir, filepath.FromSlash(place))) })
	if len(listed) == known {
		return err
	}
	return archive.WriteUnfiled(t.dir, listed)
}
