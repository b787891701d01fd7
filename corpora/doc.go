// Package corpora reads folders, archives and tables as streams of documents.
package corpora
