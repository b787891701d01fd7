package formats

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"io"
	"mime/quotedprintable"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
)

// survives reads a file in every way, and checks what any text must be.
func survives(t *testing.T, name, content string) {
	const maxText = 1 << 16
	file := corpora.File{
		Name: name, Content: strings.NewReader(content), MaxText: maxText, MaxUnpacked: 1 << 20, MaxDepth: 4,
		Decode: func(b []byte, _ string) (string, error) { return strings.ToValidUTF8(string(b), "?"), nil },
	}
	for doc, err := range testSet.Documents(file) {
		if err != nil && doc.Text != "" || !utf8.ValidString(doc.Text) || len(doc.Text) > 3*maxText {
			t.Fatalf("got %d bytes: %.100q", len(doc.Text), doc.Text)
		}
	}
	_, _ = rowsOf(content)
}

// FuzzTextFormats covers mail, mbox, HTML, Markdown, RTF and telling them apart.
func FuzzTextFormats(f *testing.F) {
	for _, s := range samples {
		if !strings.HasPrefix(s.content, "PK") {
			f.Add(s.content)
			f.Add("From a 10:00\n" + s.content)
		}
	}
	f.Fuzz(func(t *testing.T, content string) {
		if strings.Contains(content, "%PDF") {
			t.Skip()
		}
		for _, name := range []string{"a", "a.md", "a.html", "a.eml"} {
			survives(t, name, content)
		}
		_, _ = ParseConverter(content)
	})
}

// FuzzOfficeFormats takes names and parts with NULs between them and zips them,
// since the checksums would turn away almost any change to a finished file.
func FuzzOfficeFormats(f *testing.F) {
	files := []string{xlsx("<si><t>a_x000D_</t></si>", `<row r="2"><c r="B2" t="s"><v>0</v></c><c s="2"><v>9.5</v></c></row>`)}
	for _, s := range samples {
		files = append(files, s.content)
	}
	for _, file := range files {
		if archive, err := zip.NewReader(strings.NewReader(file), int64(len(file))); err == nil {
			var parts []string
			for _, entry := range archive.File {
				r, _ := entry.Open()
				content, _ := io.ReadAll(r)
				parts = append(parts, entry.Name, strings.ReplaceAll(string(content), "\x00", ""))
			}
			f.Add(strings.Join(parts, "\x00"))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		parts := strings.Split(text, "\x00")
		if len(text) > 1<<15 || strings.Contains(text, "%PDF") {
			t.Skip()
		}
		survives(t, "a.docx", zipOf(parts[:len(parts)&^1]...))
	})
}

func TestTransferDecodersUndoTheStandardEncoders(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.Byte(), 0, 3000).Draw(t, "content")
		var quoted strings.Builder
		w := quotedprintable.NewWriter(&quoted)
		w.Binary = true
		_, _ = w.Write(want)
		_ = w.Close()
		for name, encoded := range map[string]string{"quoted-printable": quoted.String(), "base64": base64.StdEncoding.EncodeToString(want)} {
			for _, r := range []io.Reader{strings.NewReader(encoded), iotest.OneByteReader(strings.NewReader(encoded))} {
				if got, err := io.ReadAll(transferDecoder(name, r)); err != nil || !bytes.Equal(got, want) {
					t.Fatalf("%s gave %q, %v", name, got, err)
				}
			}
		}
	})
}
