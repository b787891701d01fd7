package bench

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestAPointJoinsTheTimesWithTheAccuracy(t *testing.T) {
	docs := fstest.MapFS{
		"performance.md": {Data: []byte("| Corpus | Program | Train, s | Classify, s |\n|---|---|---|---|\n| b | doccls | 1 | 0.5 |\n| | `peer` | 8 | 2 |\n\nText\n")},
		"accuracy.md":    {Data: []byte("| Program | a | b |\n|---|---|---|\n| `peer` | – | 70 |\n| doccls | 60 | 80.5 |\n")},
	}
	want := []panel{{"b", []point{{"doccls", 80.5, 1.5}, {"peer", 70, 10}}}}
	if got, err := readPanels(docs); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestThePictureShowsTheManualsFigures(t *testing.T) {
	docs := filepath.Join(testenv.Root(t), "docs")
	want, err := Picture(os.DirFS(docs))
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(filepath.Join(docs, "peers.svg")); strings.ReplaceAll(string(got), "\r", "") != want {
		t.Error("docs/peers.svg is out of date; run: go run ./internal/dev/bench/cmd picture")
	}
}
