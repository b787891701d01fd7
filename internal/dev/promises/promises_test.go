package promises

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
)

const module = "github.com/doccls/doccls"

func goIn(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

func dependencies(t *testing.T, pkg string) []string {
	t.Helper()
	return strings.Fields(goIn(t, testenv.Root(t), "list", "-deps", "./"+pkg))
}

func TestTheClassifierLinksNoHeavyFormatOrCommandCode(t *testing.T) {
	heavy := regexp.MustCompile(`pdfium|wazero|cobra|viper|gonum.org/v1/plot|corpora/formats|internal/encoder|^net/http$`)
	if !slices.ContainsFunc(dependencies(t, "cmd/doccls"), heavy.MatchString) {
		t.Fatal("the pattern matches nothing even in the command")
	}
	for _, pkg := range dependencies(t, "classifier") {
		if heavy.MatchString(pkg) {
			t.Errorf("classifier links %s", pkg)
		}
	}
}

func TestTheManualsProgramRunsOutsideTheModule(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	root, dir := testenv.Root(t), t.TempDir()
	read := func(name string) string {
		b, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(b), "\r\n", "\n")
	}
	write := func(name, content string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	program := regexp.MustCompile("(?s)```go\n(package main.*?)```").FindStringSubmatch(read("docs/library.md"))
	if program == nil || strings.Count(program[1], "\n") >= 15 {
		t.Fatalf("want a program of under 15 lines, got %q", program)
	}
	write("main.go", program[1])
	// The module's own requirements keep the build off the network.
	write("go.mod", strings.Replace(read("go.mod"), module, "outside", 1))
	write("go.sum", read("go.sum"))
	goIn(t, dir, "mod", "edit", "-require", module+"@v0.0.0", "-replace", module+"="+root)
	train, _ := corpora.Demo()
	for doc, err := range train {
		if err != nil {
			t.Fatal(err)
		}
		write(filepath.Join("mail", doc.Labels[0], filepath.Base(doc.Key)+".txt"), doc.Text)
	}
	if got := goIn(t, dir, "run", "."); got != "billing\n" {
		t.Errorf("got %q", got)
	}
}
