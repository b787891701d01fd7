package input

import (
	"os"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/document/labellog"
)

// MayHoldFolders reports whether the labels at path may be folders: it is a folder,
// an archive, the answers by which "doccls label" files, or else a pipe, which can
// be read only once and so is not tried.
func MayHoldFolders(reader corpora.Reader, path string) bool {
	if info, err := os.Stat(path); path == "-" || err != nil || !info.Mode().IsRegular() {
		return true
	}
	if labellog.Starts(headOf(path)) {
		return true
	}
	reader.Unlabelled, reader.Listener = true, nil
	for doc := range reader.Open(path) { // Whoever reads the file reports its errors.
		return strings.HasPrefix(doc.ID, path+"/")
	}
	return false
}
