package corpora

import (
	"errors"
	"path"
	"strings"
)

var (
	errLoose     = errors.New("not in a class folder")
	errNoClasses = errors.New("no class folders; put each class's files in a subfolder named for it, or name a table itself")
	errIrregular = errors.New("not a regular file")
)

// isClutter says whether a file or folder of this name was left by a system or
// a program, rather than put there as a document.
func isClutter(name string) bool {
	if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") {
		return true
	}
	for _, known := range [...]string{
		"Thumbs.db", "ehthumbs.db", "desktop.ini", "__MACOSX", "Icon\r", "@eaDir",
		"$RECYCLE.BIN", "System Volume Information", "lost+found",
	} {
		if len(name) == len(known) && strings.EqualFold(name, known) {
			return true
		}
	}
	return false
}

// isNotice says whether a file beside the class folders describes the data set.
func isNotice(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(path.Base(name)), ".")
	switch stem {
	case "license", "licence", "copying", "notice", "citation", "changelog":
		return true
	}
	return strings.HasPrefix(stem, "readme")
}

// classify gives a file of labelled data the label of its top folders. It
// returns false for a file that is to be passed over.
func (s *scan) classify(e *entry, labels *labelCache) bool {
	end := -1
	for range s.schema.Depth {
		slash := strings.IndexByte(e.key[end+1:], '/')
		if slash < 0 {
			break
		}
		end += 1 + slash
	}
	if end >= 0 {
		e.labels = labels.folder(e.key[:end])
		return true
	}
	e.open, e.err = nil, errLoose
	return !isNotice(e.key)
}
