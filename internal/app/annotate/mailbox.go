package annotate

import (
	"encoding/binary"
	"io"
	"os"
)

// A Mailbox carries batches through a file that the driver shares, which takes
// much less of the system's time than a pipe. Each side writes a whole batch at
// the file's start, and sends its length (int64) through a pipe.
type Mailbox struct {
	File *os.File
	In   io.Reader
	Out  io.Writer

	at, end int64
}

// Read reads one request after another, and waits when it has none.
func (m *Mailbox) Read(p []byte) (int, error) {
	for m.at >= m.end {
		if err := binary.Read(m.In, binary.LittleEndian, &m.end); err != nil {
			return 0, err
		}
		m.at = 0
	}
	n, err := m.File.ReadAt(p[:min(int64(len(p)), m.end-m.at)], m.at)
	if m.at += int64(n); err != nil {
		return n, errBatch
	}
	return n, nil
}

// Write sends one whole reply.
func (m *Mailbox) Write(p []byte) (int, error) {
	n, err := m.File.WriteAt(p, 0)
	if err == nil {
		err = binary.Write(m.Out, binary.LittleEndian, int64(n))
	}
	return n, err
}
