package input

import (
	"bytes"
	"context"
	"io/fs"
	"time"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/corpora/formats"
)

// A File is held in memory, as an upload is. Its name is never looked up on disk.
type File struct {
	Name    string
	Content []byte
}

// RowsOrWhole is [Opener.RowsOrWhole] with [IsSpreadsheet]. The reader's Listener
// is told if a table is taken whole. The reading stops when ctx ends, which it must.
func (f File) RowsOrWhole(ctx context.Context, reader corpora.Reader) documents {
	if set, ok := reader.Formats.(*formats.Set); ok {
		reader.Formats = set.WithContext(ctx)
	}
	open := func(reader corpora.Reader) documents { return reader.OpenFS(memoryFS{ctx, f}, f.Name) }
	mayBeWhole := func() bool { return isSpreadsheet(reader, f.Name, f.Content[:min(len(f.Content), headSize)]) }
	return rowsOrWhole(reader, open, mayBeWhole, func(cause error) {
		if reader.Listener != nil {
			reader.Listener.Warn(cause)
		}
	})
}

// A memoryFS has the same file under every name.
type memoryFS struct {
	ctx  context.Context
	file File
}

func (m memoryFS) Open(string) (fs.File, error) {
	return memoryFile{m, bytes.NewReader(m.file.Content)}, nil
}

// A memoryFile is its own [fs.FileInfo].
type memoryFile struct {
	memoryFS
	content *bytes.Reader
}

func (f memoryFile) Read(p []byte) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	return f.content.Read(p)
}

func (f memoryFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	return f.content.ReadAt(p, offset)
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return f, nil }
func (memoryFile) Close() error                 { return nil }
func (f memoryFile) Name() string               { return f.file.Name }
func (f memoryFile) Size() int64                { return f.content.Size() }
func (memoryFile) Mode() fs.FileMode            { return 0o400 }
func (memoryFile) ModTime() time.Time           { return time.Time{} }
func (memoryFile) IsDir() bool                  { return false }
func (memoryFile) Sys() any                     { return nil }
