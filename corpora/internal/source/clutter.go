package source

import (
	"errors"
	"path"
	"slices"
	"strings"
)

var clutterNames = []string{
	// Desktops and drives
	"Thumbs.db", "ehthumbs.db", "desktop.ini", "__MACOSX", "Icon\r", "@eaDir",
	"$RECYCLE.BIN", "System Volume Information", "lost+found", "RECYCLER",
	// The recycle bins and snapshots of network drives
	"#recycle", "#snapshot", "@Recycle", "@Recently-Snapshot", "@sharebin", "@tmp", "@__thumb", "~snapshot", "trashbox",
	"Network Trash Folder", "Temporary Items", "TheVolumeSettingsFolder",
	// Spark, Hadoop and Dask, beside a table's shards
	"_SUCCESS", "_metadata", "_common_metadata", "_temporary", "_spark_metadata",
	// Apple Mail, Thunderbird, Dovecot and Courier, beside mail
	"table_of_contents", "Info.plist", "msgFilterRules.dat", "popstate.dat", "filterlog.html", "maildirfolder", "maildirsize",
}

var clutterPrefixes = []string{
	".", "~$", "_started_", "_committed_", "dovecot.index", "dovecot.list.", "dovecot.mailbox.", "dovecot-uid", "dovecot-keywords", "courierimap",
}

// isClutter says whether a file or folder of this name was left by a system or
// a program, rather than put there as a document.
func isClutter(name string) bool {
	if _, flags, inMaildir := strings.Cut(name, ":2,"); inMaildir && strings.Contains(flags, "T") && !strings.ContainsAny(flags, ". ") {
		return true // a message that has been deleted
	}
	return slices.ContainsFunc(clutterPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) ||
		strings.HasSuffix(name, ":Zone.Identifier") || // a download's mark, copied from Windows
		slices.ContainsFunc(clutterNames, func(known string) bool { return len(name) == len(known) && strings.EqualFold(name, known) })
}

var errVersioned = errors.New("a Delta, Hudi or Iceberg table, whose files may hold rows that were since changed or deleted; " +
	"write it out as plain Parquet")

// isTableLog says whether a path leads into the log by which such a table knows its present files.
func isTableLog(name string) bool {
	name = "/" + name
	return strings.Contains(name, "/_delta_log/") || strings.Contains(name, "/.hoodie/") ||
		strings.HasSuffix(name, ".metadata.json") && strings.HasSuffix(path.Dir(name), "/metadata")
}
