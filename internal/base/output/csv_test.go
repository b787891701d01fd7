package output

import (
	"bytes"
	"testing"
)

func TestBareFieldsAreWrittenAsGuardedOnesAre(t *testing.T) {
	for pair := range 1 << 16 {
		s := string([]byte{byte(pair >> 8), byte(pair)})
		if fast, plain := AppendCSV(nil, s), appendGuarded(nil, s); !bytes.Equal(fast, plain) {
			t.Fatalf("%q is written as %q, want %q", s, fast, plain)
		}
	}
}
