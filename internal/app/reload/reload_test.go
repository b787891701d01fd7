package reload

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func loadNumber(path string) (int, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(string(text))
}

func TestOnlyAGoodFileReplacesTheValueAndABadOneIsReportedOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "number")
	if _, err := Open(path, loadNumber); err == nil {
		t.Fatal("opened a missing file")
	}
	write := func(text string) func() error { return func() error { return os.WriteFile(path, []byte(text), 0o600) } }
	nothing := func() error { return nil }
	if err := write("1")(); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path, loadNumber)
	if err != nil {
		t.Fatal(err)
	}
	for i, step := range []struct {
		change           func() error
		replaced, failed bool
		value            int
	}{
		{nothing, false, false, 1},
		{write("22"), true, false, 22},
		{write("bad"), false, true, 22},
		{nothing, false, false, 22},
		{func() error { return os.Remove(path) }, false, true, 22},
		{nothing, false, false, 22},
		{write("3"), true, false, 3},
	} {
		if err := step.change(); err != nil {
			t.Fatal(err)
		}
		replaced, err := f.Refresh()
		if replaced != step.replaced || (err != nil) != step.failed || f.Current() != step.value {
			t.Errorf("step %d: replaced %v, error %v, value %d", i, replaced, err, f.Current())
		}
	}
}
