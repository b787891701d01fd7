package outfile

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheNarrowestAudienceOfTheSourcesDecides(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix's permissions")
	}
	t.Chdir(t.TempDir())
	for path, mode := range map[string]fs.FileMode{
		"open/a": 0o644, "open/.hidden": 0o600, "team/a": 0o640, "mixed/a": 0o644, "mixed/sub/b": 0o600, "private/sub/a": 0o644, "links/a": 0o644,
	} {
		must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.Chmod(filepath.Dir(path), 0o755), os.WriteFile(path, nil, mode), os.Chmod(path, mode)))
	}
	must(t, errors.Join(os.Chmod("private", 0o700), os.Symlink("../private/sub/a", "links/b"), os.Symlink(".", "open/loop")))
	for _, c := range []struct {
		from, to string
		want     fs.FileMode
	}{
		{"open", "out", everyone}, {"open/a team/a", "out", group}, {"mixed/a", "out", everyone}, {"mixed", "out", owner},
		{"private/sub/a", "out", owner}, {"private", "out", owner}, {"links", "out", owner}, {os.DevNull, "out", owner},
		{"private/sub/a", "private/out", everyone}, {"private", "private/out", everyone},
	} {
		if got := (File{Path: c.to, From: strings.Fields(c.from)}).Mode(); got != c.want {
			t.Errorf("%s from %s may have mode %v, want %v", c.to, c.from, got, c.want)
		}
	}
	if os.Chown("team/a", -1, os.Getegid()+1) == nil && (File{Path: "out", From: []string{"team"}}).Mode() != owner {
		t.Error("one group's text is open to another")
	}
}

func TestAChosenNameReplacesOnlyWhatWasWrittenUnderIt(t *testing.T) {
	t.Chdir(t.TempDir())
	f := File{Path: "a.model", Chosen: true, Note: func() json.RawMessage { return []byte("7") }}
	must(t, errors.Join(f.Copy(strings.NewReader("first")), f.Copy(strings.NewReader("second"))))
	if note, current, err := Noted(f.Path); string(note) != "7" || !current || err != nil || Vacant(f.Path) != f.Path {
		t.Errorf("got %s, %v, %v", note, current, err)
	}
	// A crash came between the second receipt and its file.
	must(t, os.WriteFile(f.Path, []byte("first"), 0o600))
	if _, current, err := Noted(f.Path); current || err != nil {
		t.Errorf("got %v, %v", current, err)
	}
	must(t, os.WriteFile(f.Path, []byte("the user's"), 0o600))
	if err := f.Copy(strings.NewReader("third")); !errors.Is(err, ErrForeign) || Vacant(f.Path) != "a-2.model" {
		t.Errorf("got %v, and the vacant name %s", err, Vacant(f.Path))
	}
}

func TestANewerReceiptIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.WriteFile("a", []byte("x"), 0o600), os.WriteFile(".a.doccls", []byte(`{"doccls_receipt":2}`), 0o600)))
	if _, _, err := Noted("a"); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("got %v", err)
	}
}
