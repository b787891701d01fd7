package filing

import (
	"fmt"
	"hash/crc32"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/internal/document/archive"
)

// Folders says which folder of the target each label of a model has. No two
// labels share one. The zero Folders gives any label its escaped name.
type Folders struct {
	byLabel map[string]string // slash-separated paths
	// dated says that folders of years and months may lie in and among those.
	dated bool
}

// NewFolders returns the folders for these labels. If they are paths, a slash
// parts a folder from its subfolder; otherwise it is escaped.
func NewFolders(labels []string, paths bool) Folders { return foldersOn(runtime.GOOS, labels, paths) }

func foldersOn(system string, labels []string, paths bool) Folders {
	spell := func(label string) string {
		parts := []string{label}
		if paths {
			parts = strings.Split(label, "/")
		}
		for i, part := range parts {
			parts[i] = folderName(part, system == "windows")
		}
		return strings.Join(parts, "/")
	}
	identity := norm.NFC.String
	if system == "windows" || system == "darwin" {
		identity = folded
	}
	// Of labels that want one folder, the one with the fewest escapes of its own
	// gets it: a/b before a%2Fb.
	labels = slices.Sorted(slices.Values(labels))
	slices.SortStableFunc(labels, func(a, b string) int { return strings.Count(a, "%") - strings.Count(b, "%") })

	f, taken := Folders{make(map[string]string), paths && !archive.HasDates(labels)}, make(map[string]bool)
	give := func(label, folder string) bool {
		free := !taken[identity(folder)]
		if free {
			f.byLabel[label], taken[identity(folder)] = folder, true
		}
		return free
	}
	losers := slices.DeleteFunc(slices.Compact(labels), func(label string) bool { return give(label, spell(label)) })
	for _, label := range losers {
		name := strings.ReplaceAll(label, "%", "%25")
		for !give(label, spell(name)) {
			name += fmt.Sprintf("~%08x", crc32.ChecksumIEEE([]byte(name)))
		}
	}
	return f
}

// of returns a label's folder.
func (f Folders) of(label string) string {
	if folder, ok := f.byLabel[label]; ok {
		return folder
	}
	return folderName(label, runtime.GOOS == "windows")
}

// Paths returns where a label's folders are, or would be, in the target at dir.
func (f Folders) Paths(dir, label string) (paths []string) {
	for _, folder := range (&Inbox{target: dir}).newPlan(false, f).foldersOf(label) {
		paths = append(paths, filepath.Join(dir, filepath.FromSlash(folder.String())))
	}
	return slices.Compact(paths)
}

// holdClass reports whether a folder of the target is a class's, or lies above one.
func (f Folders) holdClass(folder string) bool {
	for _, class := range f.byLabel {
		if isIn(norm.NFC.String(class), norm.NFC.String(folder)) {
			return true
		}
	}
	return false
}

// isIn reports whether a slash-separated path is folder, or lies below it.
func isIn(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }
