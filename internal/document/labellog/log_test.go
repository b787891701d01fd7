package labellog

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

const header = magic + ":1}\n"

func golden(t *testing.T, version int) []byte {
	t.Helper()
	text, err := os.ReadFile(fmt.Sprintf("testdata/v%d.jsonl", version))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func outline(l *Log) (lines []string) {
	for _, a := range l.Answers {
		lines = append(lines, fmt.Sprint(a.ID, " ", a.Label, " ", a.Skip, " ", a.Former))
	}
	return append(lines, l.Classes()...)
}

func TestVersion1IsReadAsEverAndAsEditorsSaveIt(t *testing.T) {
	want := []string{
		"inbox/a.txt billing false [money]", "inbox/b.eml delivery false [money]", "inbox/c.txt  true []",
		"inbox/d.txt delivery false [post]", "t.csv:7 money false []", "inbox/e.txt  true [billing]",
		"billing", "delivery", "money", "spare",
	}
	text := string(golden(t, 1))
	for name, variant := range map[string]string{
		"as written":   text,
		"Notepad":      "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"no last feed": strings.TrimSpace(text),
		"blank lines":  strings.ReplaceAll(text, "\n", "\n\n"),
		"Python":       strings.ReplaceAll(text, `":`, `": `),
		"joined":       header + text,
	} {
		log, end, err := Read(strings.NewReader(variant))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := outline(log); !slices.Equal(got, want) || end.Torn || end.Length != int64(len(variant)) {
			t.Errorf("%s: got %q, %+v", name, got, end)
		}
	}
}

func TestVersion2TellsDocumentsWithOneTextApart(t *testing.T) {
	log, _, err := Read(bytes.NewReader(golden(t, 2)))
	want := []string{"t.csv:1 billing false []", "t.csv:2 delivery false [billing]", "in/tax 2024.pdf tax false []", "billing", "delivery", "tax"}
	if err != nil || !slices.Equal(outline(log), want) {
		t.Errorf("got %q, %v", outline(log), err)
	}
}

func TestEntriesAreWrittenUnderTheFirstVersionThatHoldsThem(t *testing.T) {
	for _, version := range []int{1, 2} {
		var written, b []byte
		var end End
		for line := range bytes.Lines(golden(t, version)) {
			if isHeader, entry, err := parseLine(line); err == nil && isHeader == 0 {
				b, end = end.Append(entry)
				written = append(written, b...)
			}
		}
		if !bytes.Equal(written, golden(t, version)) || end != (End{Length: int64(len(written)), Version: version}) {
			t.Errorf("version %d came back as %s, %+v", version, written, end)
		}
	}
}

func TestAFileCutAtAnyByteKeepsItsWholeLines(t *testing.T) {
	text := golden(t, 1)
	for n := range text {
		whole := bytes.LastIndexByte(text[:n+1], '\n') + 1 // A line counts even without its feed.
		want, _, _ := Read(bytes.NewReader(text[:whole]))
		got, end, err := Read(bytes.NewReader(text[:n]))
		if err != nil || !slices.Equal(outline(got), outline(want)) || end != (End{int64(min(n, whole)), n > whole, n < whole, min(whole, 1)}) {
			t.Fatalf("cut at %d: %+v, %v", n, end, err)
		}
	}
}

func TestOtherDamageIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		header + "{\"id\":\n{\"class\":\"a\"}\n": "line 2: it is damaged",
		header + "{\"id\":\n":                    "line 2: it is damaged",
		header + `{"text":"a"}`:                  `line 2: it must have either a "label" or "skip"`,
		header + `{"label":"a"}`:                 `line 2: it must have either a "text" or a "class"`,
		`{"doccls_labels":3}` + "\n":             "version 3",
	} {
		if _, _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	for _, text := range []string{`{"text":"a","label":"b"}`, "my notes", "\n" + header} {
		if _, _, err := Read(strings.NewReader(text)); !errors.Is(err, ErrForeign) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
