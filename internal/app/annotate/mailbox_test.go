package annotate

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestMailboxCarriesWhatItsLengthsAnnounce(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "shared"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	var lengths bytes.Buffer
	m := &Mailbox{File: file, In: &lengths, Out: &lengths}
	for _, batch := range []string{"a long batch", "short"} {
		if _, err := io.WriteString(m, batch); err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(m); err != nil || string(got) != batch {
			t.Errorf("read %q, error %v; want %q", got, err, batch)
		}
	}
	lengths.Write(binary.LittleEndian.AppendUint64(nil, 1000))
	if _, err := io.ReadAll(m); !errors.Is(err, errBatch) {
		t.Errorf("a length beyond the file gave error %v", err)
	}
}
