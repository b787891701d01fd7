package promises

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/internal/dev/testenv"
)

func architecture(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// layers returns the folders in the rows of the page's first table.
func layers(t *testing.T) (folders []string) {
	t.Helper()
	_, table, _ := strings.Cut(architecture(t), "\n|---")
	table, _, _ = strings.Cut(table, "\n#")
	for _, row := range regexp.MustCompile("(?m)^\\| \\**`([a-z/]+)`").FindAllStringSubmatch(table, -1) {
		folders = append(folders, row[1])
	}
	return folders
}

// layerOf returns the last of the folders that holds a package, or -1.
func layerOf(folders []string, pkg string) int {
	for i, folder := range slices.Backward(folders) {
		if strings.HasPrefix(pkg+"/", module+"/"+folder+"/") {
			return i
		}
	}
	return -1
}

func TestImportsFollowTheArchitecturePage(t *testing.T) {
	folders := layers(t)
	for line := range strings.Lines(goIn(t, testenv.Root(t), "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		names := strings.Fields(line)
		layer := layerOf(folders, names[0])
		if layer < 0 {
			t.Errorf("%s is in no row of the page", names[0])
		}
		for _, imported := range names[1:] {
			if layerOf(folders, imported) > layer {
				t.Errorf("%s imports %s, which is in a later row", names[0], imported)
			}
		}
	}
}

func TestTheEngineLinksNoFileReader(t *testing.T) {
	isReader := regexp.MustCompile(`^(` + module + `/corpora|archive/|encoding/csv)`).MatchString
	if !slices.ContainsFunc(dependencies(t, "classifier"), isReader) {
		t.Fatal("the pattern matches nothing even in the classifier")
	}
	for _, folder := range []string{"internal/feature", "internal/kernel", "internal/model", "sparsekernel"} {
		for _, pkg := range dependencies(t, folder+"/...") {
			if isReader(pkg) {
				t.Errorf("%s links %s", folder, pkg)
			}
		}
	}
}

func TestInternalStaysEasyToSurvey(t *testing.T) {
	entries, err := os.ReadDir(filepath.Join(testenv.Root(t), "internal"))
	if err != nil || len(entries) > 9 {
		t.Errorf("internal has %d entries, want at most 9: %v", len(entries), err)
	}
}

// A name such as `train.Job.run` must end in something that its package declares.
func TestTheArchitecturePageNamesWhatExists(t *testing.T) {
	sources := map[string]string{} // by package name
	for line := range strings.Lines(goIn(t, testenv.Root(t), "list", "-f", `{{range .GoFiles}}{{$.Name}} {{$.Dir}}/{{.}}{{"\n"}}{{end}}`, "./...")) {
		if name, path, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			sources[name] += string(source)
		}
	}
	names := regexp.MustCompile("`([a-z]+)\\.(?:\\w+\\.)?(\\w+)`").FindAllStringSubmatch(architecture(t), -1)
	if len(names) == 0 {
		t.Fatal("the page names no function")
	}
	for _, name := range names {
		declared := regexp.MustCompile(`(?m)^(func (\(.*?\) )?|type |var |const |\t)` + name[2] + `\b`)
		if name[2] != "go" && !declared.MatchString(sources[name[1]]) {
			t.Errorf("the page names %s, which does not exist", name[0])
		}
	}
}

func TestTheClassifierStaysEasyToSurvey(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testenv.Root(t), "classifier", "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, path := range slices.DeleteFunc(files, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				names = append(names, node.Name.Name)
				return false
			case *ast.TypeSpec:
				names = append(names, node.Name.Name)
			case *ast.ValueSpec:
				names = append(names, node.Names[0].Name)
			}
			return true
		})
	}
	if len(names) == 0 || len(names) > 80 {
		t.Errorf("classifier exports %d names, methods included; want at most 80: %v", len(names), names)
	}
}
