package archive

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTheGoldenListIsReadAndWritten(t *testing.T) {
	want := []string{"inbox", `Finance/to "review"`}
	golden, err := os.ReadFile("testdata/version1.unfiled")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{string(golden), "\ufeff" + strings.ReplaceAll(string(golden), "\n", "\r\n\r\n")} {
		if got, err := ParseUnfiled([]byte(text)); !slices.Equal(got, want) {
			t.Errorf("read %q, %v from %q", got, err, text)
		}
	}
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, StateFolder), 0o777); err != nil {
		t.Fatal(err)
	}
	err = WriteUnfiled(dir, want)
	if got, _ := os.ReadFile(filepath.Join(dir, UnfiledList)); !bytes.Equal(got, golden) {
		t.Errorf("wrote %q, %v", got, err)
	}
}

func TestADamagedOrNewerListIsRefused(t *testing.T) {
	for text, want := range map[string]string{"": "not a list", "doccls-unfiled 2\n": "newer", "doccls-unfiled 1\n\ninbox\n": "line 3"} {
		if _, err := ParseUnfiled([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
