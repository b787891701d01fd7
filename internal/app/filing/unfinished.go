package filing

import (
	"errors"
	"path"
	"slices"
	"strings"
)

var errUnfinished = errors.New("another program is still writing it")

// temporaryEndings are those under which browsers, download and upload clients
// and scanners write a file, or a folder, before they give it its name.
var temporaryEndings = []string{
	".part", ".partial", ".filepart", ".crdownload", ".crswap", ".download", ".opdownload", ".downloading",
	".uploading", ".incomplete", ".inprogress", ".aria2", ".ytdl", ".!ut", ".!qb", ".tmp", ".temp", ".$$$",
}

func isTemporary(name string) bool {
	return strings.HasPrefix(name, "~") || strings.HasSuffix(name, "~") ||
		slices.Contains(temporaryEndings, strings.ToLower(path.Ext(name)))
}

// unfinished reports whether a file of the inbox is open for writing, or shows by
// its name or that of a folder that it is not whole. aria2 writes under the final
// name, and keeps a control file beside it meanwhile.
func (in *Inbox) unfinished(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), isTemporary) || exists(in.Path(name)+".aria2") ||
		openForWriting(in.Path(name))
}
