package corpora

import (
	"fmt"
	"io"
	"os"
)

// A spool is a temporary file that is made when it is first added to.
type spool struct {
	file  *os.File
	size  int64
	named bool // it could not be removed while open
}

func (s *spool) add(r io.Reader) error {
	if s.file == nil {
		f, err := os.CreateTemp("", "doccls-*")
		if err != nil {
			return fmt.Errorf("no room to hold the archive: %w", err)
		}
		// Where the system allows it, not even a killed process leaves the file behind.
		s.file, s.named = f, os.Remove(f.Name()) != nil
	}
	n, err := io.Copy(s.file, r)
	s.size += n
	return err
}

func (s *spool) close() {
	if s.file == nil {
		return
	}
	// Nothing in the file is needed any more, so a failure loses nothing.
	_ = s.file.Close()
	if s.named {
		_ = os.Remove(s.file.Name())
	}
}

// A section is a stretch of a file or of memory, opened as a file of its own.
type section struct{ *io.SectionReader }

func (section) Close() error { return nil }

func openSection(r io.ReaderAt, start, size int64) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) { return section{io.NewSectionReader(r, start, size)}, nil }
}
