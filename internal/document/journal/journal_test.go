package journal

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// golden returns a journal that every release must go on reading.
func golden(t testing.TB, version int) []byte {
	b, err := os.ReadFile(fmt.Sprintf("testdata/version%d.journal", version))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestPlansAreWrittenAsInTheGoldenJournals(t *testing.T) {
	for version := 1; version <= 3; version++ {
		j, _, err := Parse(golden(t, version))
		if err != nil || j.Labelled != (version == 3) || !bytes.HasPrefix(golden(t, version), j.EncodePlan()) {
			t.Errorf("version %d: got %+v, %v", version, j, err)
		}
	}
}

func TestAJournalWithAnyByteChangedIsRefused(t *testing.T) {
	whole := golden(t, 1)
	for i := range bytes.LastIndexByte(whole, '\n') {
		changed := slices.Clone(whole)
		changed[i] ^= 4
		if _, _, err := Parse(changed); err == nil {
			t.Errorf("a change of byte %d was not noticed", i)
		}
	}
}

func TestAJournalIsWholeOnlyFromItsBeginLine(t *testing.T) {
	whole := golden(t, 1)
	planEnd := bytes.Index(whole, []byte("begin 5\n")) + len("begin 5\n")
	for n := range len(whole) {
		if _, _, err := Parse(whole[:n]); (err == nil) != (n >= planEnd) {
			t.Errorf("cut to %d bytes: %v", n, err)
		}
	}
}

func TestAJournalThatLeadsOutOfItsFoldersIsRefused(t *testing.T) {
	for _, e := range []Entry{{From: "../a", To: "x/a"}, {From: "/a", To: "x/a"}, {From: "a", To: "../a"}, {From: "a", To: "x/.."}} {
		if _, _, err := Parse((&Journal{Inbox: "in", Entries: []Entry{e}}).EncodePlan()); err == nil {
			t.Errorf("accepted %s to %s", e.From, e.To)
		}
	}
}

// FuzzJournal puts right the checksums, which would hide the rest of the parser.
func FuzzJournal(f *testing.F) {
	f.Add(string(golden(f, 1)))
	f.Add(string(golden(f, 3)))
	f.Fuzz(func(t *testing.T, text string) {
		_, _, _ = Parse([]byte(text))
		b := []byte(magic + "3\n")
		for _, line := range strings.Split(text, "\n")[1:] {
			if words, _ := splitLine(line); len(words) > 0 {
				b = AppendLine(b, words...)
			}
		}
		j, _, err := Parse(b)
		if err != nil {
			return
		}
		j.Undoing = false
		for i, e := range j.Entries {
			if j.Entries[i].State = Pending; !strings.HasPrefix(filepath.Join("root", e.From), "root") {
				t.Fatalf("%q leaves the inbox", e.From)
			}
		}
		if again, _, err := Parse(j.EncodePlan()); err != nil || !reflect.DeepEqual(again, j) {
			t.Fatalf("%+v was read back as %+v, %v", j, again, err)
		}
	})
}
