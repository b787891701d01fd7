package formats

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/doccls/doccls/corpora"
)

func TestWhatAMailProgramLeavesInAFolderIsNotLearned(t *testing.T) {
	var mbox string
	var want []string
	for header, kept := range map[string]bool{
		"X-Mozilla-Status: 0001\nX-Mozilla-Status2: 10000000": true, "X-Mozilla-Status: 0009": false, "X-Mozilla-Status2: 00200000": false,
		"X-Status: AF": true, "X-Status: Delivered": true, "X-Status: ADF": false,
		"X-Evolution: 00000002-0010": true, "X-Evolution: 00000001-0012; flags=x": false,
		"X-IMAP: 1 2": true, "X-IMAP: 1 2\nSubject: DON'T DELETE THIS MESSAGE -- FOLDER INTERNAL DATA": false,
	} {
		text := fmt.Sprintf("%x", header)
		mbox += "From - Mon Jun 03 10:00:00 2024\n" + header + "\n\n" + text + "\n\n"
		if kept {
			want = append(want, text)
		}
	}
	folder := fstest.MapFS{"bills/Bills": {Data: []byte(mbox)}, "bills/Bills.msf": {Data: []byte(`// <!-- <mdb:mork:z v="1.4"/> -->`)}}
	for _, name := range []string{"dovecot-uidlist", "dovecot.index.log", "maildirfolder", "Old.mbox/table_of_contents", "cur/1717400000.M1.host:2,ST"} {
		folder["bills/"+name] = &fstest.MapFile{Data: []byte("left over")}
	}
	folder["bills/cur/1717400001.M2.Thost:2,S"], want = &fstest.MapFile{Data: []byte("X-A: b\n\nseen")}, append(want, "seen")
	var got []string
	for doc, err := range (corpora.Reader{Formats: testSet}).OpenFS(folder, ".") {
		must(t, err)
		got = append(got, doc.Text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	hasWords(t, read(t, "saved.eml", "X-Mozilla-Status: 0009\n\nsaved").Text, "saved")
}

func TestAppleMailsMessageIsReadWithoutItsWrapping(t *testing.T) {
	const message, list = "Subject: Hello\nContent-Transfer-Encoding: base64\n\nZm94\n", `<?xml version="1.0"?><plist/>`
	stored := fmt.Sprintf("%-10d\n%s", len(message), message)
	for _, content := range []string{stored + list, strings.ReplaceAll(stored, "\n", "\r\n") + list, strings.ReplaceAll(stored, "\n", "\r") + list, message} {
		hasWords(t, read(t, "7.partial.emlx", content).Text, "Subject: Hello fox")
	}
}
