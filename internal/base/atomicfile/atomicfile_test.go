package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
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

func writeNew(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
}

func earlierFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "model")
	must(t, os.WriteFile(path, []byte("earlier"), 0o600))
	return path
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %.20q, %v; want %q", path, got, err, want)
	}
}

func isAlone(t *testing.T, path string) {
	t.Helper()
	if entries, err := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v, %v", entries, err)
	}
}

func TestFailureKeepsTheEarlierFileAndLeavesNothing(t *testing.T) {
	path, failure := earlierFile(t), errors.New("disk full")
	err := Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return failure
	})
	if !errors.Is(err, failure) || !strings.Contains(err.Error(), path) {
		t.Errorf("error: %v", err)
	}
	holds(t, path, "earlier")
	isAlone(t, path)
}

func TestKillInTheMiddleKeepsTheEarlierFile(t *testing.T) {
	if path := os.Getenv("ATOMICFILE_DIE_WRITING"); path != "" {
		must(t, Write(path, func(w io.Writer) error {
			_, _ = w.Write(make([]byte, 1<<20))
			fmt.Println("half written")
			self, _ := os.FindProcess(os.Getpid())
			must(t, self.Kill())
			select {}
		}))
	}
	path := earlierFile(t)
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "ATOMICFILE_DIE_WRITING="+path)
	if out, err := child.Output(); err == nil || !bytes.Contains(out, []byte("half written")) {
		t.Fatalf("the writer was not killed: %s, %v", out, err)
	}
	holds(t, path, "earlier")
	if file := createUnnamed(filepath.Dir(path), 0o600); file != nil {
		must(t, file.Close())
		isAlone(t, path)
	}
}

func TestNamedDraftIsPublishedOrRemoved(t *testing.T) {
	path := earlierFile(t)
	for _, want := range []string{"earlier", "new"} {
		d, err := newNamedDraft(path, 0o600)
		must(t, err)
		must(t, writeNew(d.file))
		if want == "new" {
			must(t, d.publish(path))
		}
		d.discard()
		holds(t, path, want)
		isAlone(t, path)
	}
}

func TestLinkAndPermissionsAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and Unix permissions")
	}
	path := earlierFile(t)
	link := filepath.Join(filepath.Dir(path), "link")
	must(t, os.Symlink("model", link))
	must(t, Write(link, writeNew))
	holds(t, path, "new")
	if info, err := os.Lstat(link); err != nil || info.Mode()&fs.ModeSymlink == 0 {
		t.Errorf("the link was replaced: %v", err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("permissions were not kept: %v, %v", info, err)
	}
}

func TestOpenDescriptorIsWrittenInPlace(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs /dev/fd")
	}
	r, w, err := os.Pipe()
	must(t, err)
	must(t, Write(fmt.Sprintf("/dev/fd/%d", w.Fd()), writeNew))
	must(t, w.Close())
	if got, err := io.ReadAll(r); string(got) != "new" {
		t.Errorf("the pipe got %q, %v", got, err)
	}
}

func TestCheckForeseesWriteAndChangesNothing(t *testing.T) {
	path, locked := earlierFile(t), earlierFile(t)
	must(t, Check(path))
	holds(t, path, "earlier")
	isAlone(t, path)

	must(t, os.Chmod(locked, 0o400))
	for bad, want := range map[string]string{
		filepath.Dir(path): "it is a folder",
		locked:             "it is read-only",
		filepath.Join(filepath.Dir(path), "no", "model"): "its folder is missing",
	} {
		for _, err := range []error{Check(bad), Write(bad, writeNew)} {
			if err == nil || !strings.Contains(err.Error(), bad+": "+want) {
				t.Errorf("%s: %v; want %q", bad, err, want)
			}
		}
	}
}
