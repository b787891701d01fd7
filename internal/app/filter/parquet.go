package filter

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/parquet"
)

// A parquetParter parts Parquet files that have one schema.
type parquetParter struct {
	sinks [2]*sink
	// first is the first input, whose schema the writers have.
	first      string
	kept, rest *parquet.Writer
}

func (j *Job) partParquet(ctx context.Context, paths []string, kept, rest *sink) error {
	p := &parquetParter{sinks: [2]*sink{kept, rest}}
	for _, path := range paths {
		if err := p.part(ctx, j, path); err != nil {
			return err
		}
	}
	err := p.kept.Close()
	if err != nil || p.rest == nil {
		return err
	}
	return p.rest.Close()
}

func (p *parquetParter) part(ctx context.Context, j *Job, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	reader := j.Reader
	reader.Copy = io.Discard
	next, stop := iter.Pull2(j.decide(ctx, path, reader.Open(path)))
	defer stop()

	// The reader goes first, so that it reports a file that cannot be read.
	r, err, more := next()
	if err != nil {
		return err
	}
	table, err := p.begin(path, file, cmp.Or(j.Reader.MaxUnpacked, 1<<30))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	errChanged := fmt.Errorf("%s: the file changed while it was read", path)
	failure := table.EachRow(func(values parquet.Row) error {
		if !more {
			return errChanged
		}
		to := p.rest
		if r.passes {
			to = p.kept
		}
		if r, err, more = next(); err != nil || to == nil {
			return cmp.Or(err, ctx.Err())
		}
		return to.Write(table, values)
	})
	if failure == nil && more {
		return errChanged
	}
	return failure
}

// begin starts the outputs with the schema of the first input, and holds the others to it.
func (p *parquetParter) begin(path string, file *os.File, most int64) (*parquet.File, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	table, err := parquet.Open(file, info.Size(), func(page int64) error {
		if page > most {
			return fmt.Errorf("a page holds more than %s; --max-unpacked raises the limit", output.Size(most))
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case p.kept != nil && !p.kept.Fits(table):
		return nil, fmt.Errorf("its schema is not that of %s, so their rows cannot share a file; write to a folder", p.first)
	case p.kept != nil:
		return table, nil
	}
	p.first = path
	p.kept, err = table.NewWriter(p.sinks[0])
	if err == nil && p.sinks[1].wanted {
		p.rest, err = table.NewWriter(p.sinks[1])
	}
	return table, err
}

// isParquet looks at a plain file's first bytes.
func isParquet(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // It was only read.
	head, _ := io.ReadAll(io.LimitReader(file, 5))
	// A page or the footer follows the magic, and either starts with a number.
	return string(head) == "PAR1\x15"
}
