package setting

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// flagName matches a flag in the source text of a string.
var flagName = regexp.MustCompile("[\\s\"'`(]--[a-z%]")

// commandSide are the folders that only the command and the project's tools link.
var commandSide = []string{"cmd", "internal/app", "internal/dev"}

// tesseractFlags are another program's, which the library runs.
var tesseractFlags = []string{`"--dpi"`, `"--list-langs"`, `"--psm"`}

func TestNoStringInTheLibraryNamesAFlag(t *testing.T) {
	module, files := os.DirFS("../../.."), 0
	err := fs.WalkDir(module, ".", func(path string, _ fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains(commandSide, path):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(module, path)
		if err != nil {
			return err
		}
		files++
		for _, text := range stringsWithFlags(t, source) {
			t.Errorf("%s: %s names a flag; use setting.Errorf", path, text)
		}
		return nil
	})
	if err != nil || files < 100 {
		t.Fatalf("read %d files: %v", files, err)
	}
}

func TestOnlyTheCommandsSideOfAPhraseMayNameAFlag(t *testing.T) {
	got := stringsWithFlags(t, []byte(`package p
		var _ = f("raise --memory", "a--b", Phrase{Library: "--top", Command: "gram --format"}) // --seed`))
	if want := []string{`"raise --memory"`, `"--top"`}; !slices.Equal(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func stringsWithFlags(t *testing.T, source []byte) (found []string) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.KeyValueExpr:
			key, ok := node.Key.(*ast.Ident)
			return !ok || key.Name != "Command"
		case *ast.BasicLit:
			if flagName.MatchString(node.Value) && !slices.Contains(tesseractFlags, node.Value) {
				found = append(found, node.Value)
			}
		}
		return true
	})
	return found
}
