package corpora

import (
	"testing"

	"pgregory.net/rapid"
)

func TestControlsCountedByWordsEqualThoseByBytes(t *testing.T) {
	for c := range 256 {
		for at := range 9 {
			text := []byte("some\ttext")
			if text[at] = byte(c); countControls(text) != countControlsPlain(text) {
				t.Errorf("%q has %d controls, want %d", text, countControls(text), countControlsPlain(text))
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		if b := rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"); countControls(b) != countControlsPlain(b) {
			t.Fatalf("got %d, want %d", countControls(b), countControlsPlain(b))
		}
	})
}
