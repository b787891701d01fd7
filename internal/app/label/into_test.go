package label

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/filing"
)

// withFiles enters a folder of files, each given as path=text.
func withFiles(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for _, f := range files {
		path, text, _ := strings.Cut(f, "=")
		noError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		noError(t, os.WriteFile(path, []byte(text), 0o666))
	}
}

func wantFiles(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	noError(t, fs.WalkDir(os.DirFS("."), ".", func(path string, e fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(path); err == nil && !e.IsDir() && !strings.Contains(path, ".doccls") {
			got = append(got, path+"="+string(text))
		}
		return err
	}))
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func filingDesk(t *testing.T, opts Options) *desk {
	var labelled []corpora.Document
	if opts.Labelled != nil {
		labelled = collect(t, corpora.Reader{Schema: &opts.Training.Schema}.Open(opts.Labelled...))
	}
	return openDesk(t, opts, collect(t, fileReader(opts).Open(opts.Inboxes...)), labelled)
}

func (d *desk) file(moved, journals, left int) {
	d.t.Helper()
	filed, err := d.fileAll(d.t.Context())
	if err != nil || filed.moved != moved || filed.journals != journals || len(filed.left) != left {
		d.t.Fatalf("got %+v, %v", filed, err)
	}
}

func undo(t *testing.T, dir string, times int) {
	for range times {
		target, err := filing.Open(dir)
		noError(t, err)
		_, err = target.Undo(t.Context())
		noError(t, err)
		noError(t, target.Close())
	}
}

func TestFilesFollowCorrectionsAcrossSessionsAndUndoBringsAllBack(t *testing.T) {
	for _, inbox := range []string{"inbox", "out/inbox"} {
		at := func(file string) string { return inbox + "/" + file }
		before := []string{at("1.txt=one"), at("deep/1.txt=one"), at("2.txt=two"), at("3.txt=three"), at("4.txt=four"), "out/a/old.txt=old"}
		withFiles(t, before...)
		opts := inTemp(t)
		opts.Inboxes, opts.Into = []string{inbox + "/"}, "out/"
		d := filingDesk(t, opts)
		d.label("one", "b")
		d.label("one", "a")
		d.label("two", "a")
		d.label("three", "")
		d.file(3, 1, 0)
		d.label("two", "../up")
		d.file(1, 1, 0)
		d.file(0, 0, 0)
		wantFiles(t, "out/a/1.txt=one", "out/a/1 (2).txt=one", "out/%2E.%2Fup/2.txt=two", at("3.txt=three"), at("4.txt=four"), "out/a/old.txt=old")
		d.label("two", "b") // and killed before it is filed
		d.store.close()

		d = filingDesk(t, opts)
		d.must("class", request{Naming: naming{Class: "c", Was: "a"}})
		d.label("four", "b")
		d.file(4, 2, 0)
		wantFiles(t, "out/c/1.txt=one", "out/c/1 (2).txt=one", "out/b/2.txt=two", at("3.txt=three"), "out/b/4.txt=four", "out/a/old.txt=old")
		undo(t, "out", 4)
		wantFiles(t, before...)
	}
}

func TestScansAndCopiesAreKnownByTheirNamesAcrossSessions(t *testing.T) {
	withFiles(t, "in/tax.txt= ", "in/rent.txt= ", "in/IMG_0001.txt= ", "in/x/bill.txt=same", "in/note.txt=same", "out/a/bill.txt=mine")
	opts := inTemp(t)
	opts.Inboxes, opts.Into, opts.Training.Schema.Names = []string{"in"}, "out", true
	answer := func(d *desk, id, label string) {
		it := d.pile.items[slices.IndexFunc(d.pile.items, func(it *item) bool { return it.doc.ID == id })]
		noError(t, d.answer(it, verdict{Label: label, New: true, Was: d.labelOf(it)}))
	}
	d := filingDesk(t, opts)
	answer(d, "in/tax.txt", "a")
	answer(d, "in/x/bill.txt", "a")
	d.file(2, 1, 0)
	d.store.close()

	d = filingDesk(t, opts)
	if st := d.status(); st.Documents != 4 || st.Waiting != 0 || !strings.Contains(d.told, `1 document with no text: "in/IMG_0001.txt"`) {
		t.Errorf("got %+v, and %q", st, d.told)
	}
	answer(d, "in/x/bill.txt", "b")
	answer(d, "in/tax.txt", "c")
	d.file(2, 1, 0)
	wantFiles(t, "out/c/tax.txt= ", "in/rent.txt= ", "in/IMG_0001.txt= ", "out/b/bill (2).txt=same", "in/note.txt=same", "out/a/bill.txt=mine")
	model, err := classifier.Train(t.Context(), corpora.Reader{Schema: &opts.Training.Schema}.Open(opts.Labels), opts.Training)
	noError(t, err)
	if info := model.Info(); info.Documents != 2 {
		t.Errorf("train makes %+v of the answers", info)
	}
}

func TestAPileIsFiledWithinItselfAndAChangedFileStays(t *testing.T) {
	withFiles(t, "1.txt=one", "2.txt=two")
	opts := inTemp(t)
	opts.Inboxes, opts.Into = []string{"."}, "."
	d := filingDesk(t, opts)
	d.label("one", "a")
	d.label("two", "a")
	noError(t, os.WriteFile("2.txt", []byte("another"), 0o666))
	d.file(1, 1, 1)
	d.store.close()

	d = filingDesk(t, opts)
	if st := d.must("status", request{}).Status; st.Waiting != 0 || st.Documents != 3 {
		t.Errorf("got %+v", st)
	}
	d.label("one", "b")
	d.file(1, 1, 0)
	wantFiles(t, "b/1.txt=one", "2.txt=another")
}
