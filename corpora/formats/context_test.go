package formats

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/doccls/doccls/corpora"
)

func TestAnEndedContextStopsItsOwnReadingAlone(t *testing.T) {
	set := New(Options{})
	ctx, cancel := context.WithCancel(t.Context())
	bound := set.WithContext(ctx)
	cancel()
	<-bound.(*Set).life.Done()
	for name, content := range map[string]string{"a.docx": docx(paragraph("word")), "a.md": "*word*"} {
		if _, err := readWith(corpora.Reader{Formats: bound}, name, content); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
		doc, err := readWith(corpora.Reader{Formats: set.WithContext(t.Context())}, name, content)
		must(t, err)
		hasWords(t, doc.Text, "word")
	}
}

func TestKeepNoTextLeavesTheCacheEmpty(t *testing.T) {
	for _, keepNoText := range []bool{false, true} {
		dir := t.TempDir()
		_, err := readWith(corpora.Reader{Formats: New(Options{CacheDir: dir, KeepNoText: keepNoText})}, "a.docx", docx(paragraph("word")))
		must(t, err)
		if kept, _ := os.ReadDir(dir); (len(kept) == 0) != keepNoText {
			t.Errorf("KeepNoText is %v, and the cache holds %v", keepNoText, kept)
		}
	}
}

func TestAnEntryThatIsWrittenAgainIsPrivateAndOldTextGoesThoughNoneIsAdded(t *testing.T) {
	dir := t.TempDir()
	entries := func(keepNoText bool) []string {
		_, err := readWith(corpora.Reader{Formats: New(Options{CacheDir: dir, KeepNoText: keepNoText})}, "a.docx", docx(paragraph("word")))
		must(t, err)
		paths, _ := filepath.Glob(filepath.Join(dir, "text", "[^.]*"))
		return paths
	}
	path := entries(false)[0]
	must(t, errors.Join(os.Truncate(path, 0), os.Chmod(path, 0o644)))
	if info, err := os.Stat(entries(false)[0]); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("the entry is %v, %v", info, err)
	}
	old := time.Now().Add(-2 * cacheLife)
	must(t, errors.Join(os.Chtimes(path, old, old), os.RemoveAll(filepath.Join(dir, "text", ".expired"))))
	if left := entries(true); left != nil {
		t.Errorf("the cache still holds %q", left)
	}
}
