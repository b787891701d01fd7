package corpora

import (
	"archive/tar"
	"archive/zip"
	"encoding/binary"
	"hash/crc32"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
)

func TestATarCutAnywhereBeforeItsEndIsAnError(t *testing.T) {
	var whole strings.Builder
	w := tar.NewWriter(&whole)
	for _, name := range []string{"a/1", "b/2"} {
		_ = w.WriteHeader(&tar.Header{Name: name, Size: 4})
		_, _ = w.Write([]byte("text"))
	}
	_ = w.Close()
	for _, r := range []Reader{{}, {Unlabelled: true}} {
		for n := 512; n <= whole.Len(); n += 128 {
			var last error
			for _, last = range r.Read(strings.NewReader(whole.String()[:n]), "t.tar") {
			}
			if isCut := last != nil && strings.Contains(last.Error(), "cut short"); isCut != (n < whole.Len()) {
				t.Errorf("%d of %d bytes gave %v", n, whole.Len(), last)
			}
		}
	}
}

func TestZipNamesAreReadAsTheirWritersMeant(t *testing.T) {
	field := func(stored, name string) []byte {
		head := binary.LittleEndian.AppendUint32([]byte{0x75, 0x70, byte(5 + len(name)), 0, 1}, crc32.ChecksumIEEE([]byte(stored)))
		return append(head, name...)
	}
	for _, c := range []struct {
		stored          string
		extra           []byte
		encoding, label string
	}{
		{"caf\x82/1", nil, "", "café"},
		{"??/1", field("??/1", "да/1"), "", "да"},
		{"new/1", field("old/1", "old/1"), "", "new"},
		{encoded(japanese.ShiftJIS, `予定表\1`), nil, "shift_jis", "予定表"},
		{encoded(charmap.CodePage866, "да/1"), nil, "windows-1251", "да"},
	} {
		var file strings.Builder
		w := zip.NewWriter(&file)
		_, _ = must(w.CreateHeader(&zip.FileHeader{Name: c.stored, Extra: c.extra, NonUTF8: true})).Write([]byte("x"))
		_ = w.Close()
		readString(Reader{Encoding: c.encoding}, "a.zip", file.String()).wantDocs(t, c.label+"/1|"+c.label+"|x")
	}
}
