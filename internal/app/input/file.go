package input

import (
	"bytes"
	"context"
	"fmt"
	"io"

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
	content := io.NewSectionReader(cancellable{ctx, bytes.NewReader(f.Content)}, 0, int64(len(f.Content)))
	open := func(reader corpora.Reader) documents { return reader.Read(content, f.Name) }
	mayBeWhole := func() bool { return isSpreadsheet(reader, f.Name, f.Content[:min(len(f.Content), headSize)]) }
	return rowsOrWhole(reader, open, mayBeWhole, func(cause error) {
		if reader.Listener != nil {
			reader.Listener.Warn(fmt.Errorf("%w. Taking it as one document", cause))
		}
	})
}

type cancellable struct {
	ctx     context.Context
	content io.ReaderAt
}

func (c cancellable) ReadAt(p []byte, offset int64) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.content.ReadAt(p, offset)
}
