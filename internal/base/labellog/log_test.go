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

func golden(t *testing.T) []byte {
	t.Helper()
	text, err := os.ReadFile("testdata/v1.jsonl")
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
	text := string(golden(t))
	for name, variant := range map[string]string{
		"as written":   text,
		"Notepad":      "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"no last feed": strings.TrimSpace(text),
		"blank lines":  strings.ReplaceAll(text, "\n", "\n\n"),
		"Python":       strings.ReplaceAll(text, `":`, `": `),
		"joined":       Header + text,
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

func TestEntriesAreWrittenAsInVersion1(t *testing.T) {
	for line := range bytes.Lines(bytes.TrimPrefix(golden(t), []byte(Header))) {
		entry, err := parseLine(line)
		if err != nil || !bytes.Equal(entry.Line(), line) {
			t.Errorf("%s came back as %+v, %v", line, entry, err)
		}
	}
}

func TestAFileCutAtAnyByteKeepsItsWholeLines(t *testing.T) {
	text := golden(t)
	for n := range text {
		whole := bytes.LastIndexByte(text[:n+1], '\n') + 1 // A line counts even without its feed.
		want, _, _ := Read(bytes.NewReader(text[:whole]))
		got, end, err := Read(bytes.NewReader(text[:n]))
		if err != nil || !slices.Equal(outline(got), outline(want)) || end != (End{int64(min(n, whole)), n > whole, n < whole}) {
			t.Fatalf("cut at %d: %+v, %v", n, end, err)
		}
	}
}

func TestOtherDamageIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		Header + "{\"id\":\n{\"class\":\"a\"}\n": "line 2: it is damaged",
		Header + "{\"id\":\n":                    "line 2: it is damaged",
		Header + `{"text":"a"}`:                  `line 2: it must have either a "label" or "skip"`,
		Header + `{"label":"a"}`:                 `line 2: it must have either a "text" or a "class"`,
		`{"doccls_labels":2}` + "\n":             "version 2",
	} {
		if _, _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	for _, text := range []string{`{"text":"a","label":"b"}`, "my notes", "\n" + Header} {
		if _, _, err := Read(strings.NewReader(text)); !errors.Is(err, ErrForeign) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
