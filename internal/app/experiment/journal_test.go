package experiment

import (
	"strings"
	"testing"
)

// FuzzJournal holds that no text makes the reader fail otherwise than by saying
// so, and that no work is taken from a journal that names no experiment.
func FuzzJournal(f *testing.F) {
	f.Add(`{"experiment":"a"}` + "\n" + `{"key":"d/train","sha256":"b"}` + "\n" + `{"key":"k","outcomes":[{"right":"01"}]}` + "\n")
	f.Fuzz(func(t *testing.T, text string) {
		j := journal{entries: map[string]entry{}}
		owner, finished, ok := j.read([]byte(text))
		if ok && (owner == "" && len(j.entries) > 0 || finished > strings.Count(text, "\n")+1) {
			t.Errorf("owner %q with %d entries, %d finished", owner, len(j.entries), finished)
		}
	})
}
