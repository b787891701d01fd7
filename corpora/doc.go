// Package corpora reads folders, archives and tables as streams of documents.
//
// Labelled data is a folder, tar or zip archive with one subfolder a class; a
// CSV, TSV, JSON Lines or JSON table; a fastText file; or a LIBSVM file. Any
// file may be compressed with gzip, zstd or bzip2. Text arrives as UTF-8,
// whatever it was stored as.
//
// A stream yields a [*SkipError] for a file or row that it cannot read, and
// goes on. Any other error is the last thing that it yields. A consumer may
// stop at any time: files are closed and goroutines have ended by the time its
// loop is left.
//
// [Open] reads labelled data with the default settings; a [Reader] has the rest.
package corpora
