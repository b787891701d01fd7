package input

import (
	"os"
	"strings"

	"github.com/doccls/doccls/corpora"
)

// MayHoldFolders reports whether path is a folder or an archive, or else a pipe,
// which can be read only once and so is not tried.
func MayHoldFolders(reader corpora.Reader, path string) bool {
	if info, err := os.Stat(path); path == "-" || err != nil || !info.Mode().IsRegular() {
		return true
	}
	reader.Unlabelled, reader.Listener = true, nil
	for doc := range reader.Open(path) { //nolint:errcheck // whoever reads the file reports its errors
		return strings.HasPrefix(doc.ID, path+"/")
	}
	return false
}
