package source

import (
	"fmt"
	"io"
	"os"
)

// A spool is a temporary file that is made when it is first added to, and lives as long as its owner.
type spool struct {
	owner *File
	file  *os.File
	size  int64
}

func (f *File) newSpool() *spool { return &spool{owner: f} }

// add stores what r holds, and returns it.
func (s *spool) add(r io.Reader) (*io.SectionReader, error) {
	if s.file == nil {
		file, err := os.CreateTemp("", "doccls-*")
		if err != nil {
			return nil, fmt.Errorf("no room to hold the archive: %w", err)
		}
		// Where the system allows it, not even a killed process leaves the file behind.
		named := os.Remove(file.Name()) != nil
		s.file = file
		s.owner.closers = append(s.owner.closers, func() {
			if _ = file.Close(); named { // Nothing in it is needed any more, so a failure loses nothing.
				_ = os.Remove(file.Name())
			}
		})
	}
	n, err := io.Copy(s.file, r)
	s.size += n
	return io.NewSectionReader(s.file, s.size-n, n), err
}
