// Package source finds bytes. It lists the files of folders and archives, takes
// off their compression within the limits, and turns them into text or lines.
// It knows nothing of columns.
//
// A file is an [Entry] until an [Opener] opens it, and then a [File].
package source
