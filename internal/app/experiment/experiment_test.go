package experiment_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/experiment"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func run(ctx context.Context, path, dir string, adjust ...func(*experiment.Options)) (*experiment.Results, error) {
	opts := experiment.Options{Dir: dir, Version: "v1", Progress: func(string, int, int) {}, Note: func(string) {}, Skip: func(error) {}}
	for _, f := range adjust {
		f(&opts)
	}
	return experiment.Run(ctx, must(config.LoadFile(path)), opts)
}

// rows makes a table of four classes. Each text has words of its class, and many
// rare words by which a model could learn it by heart.
func rows(n int, seed uint64, shuffled bool) string {
	random := rand.New(rand.NewPCG(seed, 0))
	classes := make([]int, n)
	for i := range classes {
		classes[i] = i % 4
	}
	if shuffled {
		random.Shuffle(n, func(i, j int) { classes[i], classes[j] = classes[j], classes[i] })
	}
	var table strings.Builder
	for i, class := range classes {
		text := fmt.Sprintf("t%dw%d t%dw%d", i%4, random.IntN(6), i%4, random.IntN(6))
		for range 20 {
			text += fmt.Sprint(" n", random.IntN(10*n))
		}
		fmt.Fprintf(&table, "{\"text\": %q, \"label\": \"class%d\"}\n", text, class)
	}
	return table.String()
}

// setUp writes an experiment with these settings, and returns its path.
func setUp(t *testing.T, train, settings string) string {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "train.jsonl"), train)
	write(t, filepath.Join(dir, "test.jsonl"), rows(40, 99, false))
	path := filepath.Join(dir, "x.yaml")
	write(t, path, "data: {name: -toy, train: train.jsonl, test: test.jsonl}\n"+settings)
	return path
}

const grid = `
kernel: [default, "norm(words(1, weight=tfidf))", "gaussian(norm(words(1)), sigma=1)"]
learner: [svm, perceptron]
c: [4, 1]
seed: [1, 2]
validation: {folds: 3}
`

func TestShuffledLabelsScoreAtChanceForEveryWeighting(t *testing.T) {
	if testing.Short() {
		t.Skip("runs two experiments of ten kernels")
	}
	settings := "c: 4\nkernel:\n"
	for _, weighting := range []string{"tf=count", "tf=binary", "tf=log", "weight=tfidf", "contrast=1", "tf=binary, idf=0.5, contrast=1", "contrast=2, min_df=2"} {
		settings += fmt.Sprintf("- norm(words(1..2, %s))\n", weighting)
	}
	settings += "- default\n- norm(chars(3..5, contrast=1))\n- gaussian(norm(words(1, contrast=1)), sigma=1)\n"
	const n = 400
	// Every document is there twice, so a split that parted duplicates would show too.
	results := must(run(t.Context(), setUp(t, strings.Repeat(rows(n, 1, true), 2), settings), t.TempDir()))
	ranking := results.DataSets[0].Ranking
	if len(ranking) != 10 {
		t.Fatalf("%d candidates, want 10", len(ranking))
	}
	for _, r := range ranking {
		if deviations := (r.Accuracy - 0.25) / math.Sqrt(0.25*0.75/n); math.Abs(deviations) > 3.5 {
			t.Errorf("%s: %.3f is %.1f standard deviations from chance", r.Kernel, r.Accuracy, deviations)
		}
	}
	results = must(run(t.Context(), setUp(t, rows(n, 1, false), settings), t.TempDir()))
	for _, r := range results.DataSets[0].Ranking {
		if r.Accuracy < 0.6 {
			t.Errorf("%s: only %.3f with the true labels, so chance above shows nothing", r.Kernel, r.Accuracy)
		}
	}
}

var timings = regexp.MustCompile(`"seconds": [^,\n]*|\d+\.\d\d s<`)

// sameButForTimings compares two experiments' folders.
func sameButForTimings(t *testing.T, a, b string) {
	t.Helper()
	for _, name := range []string{"results.json", "report.html", "best.model"} {
		x, y := must(os.ReadFile(filepath.Join(a, name))), must(os.ReadFile(filepath.Join(b, name)))
		if !bytes.Equal(timings.ReplaceAll(x, nil), timings.ReplaceAll(y, nil)) {
			t.Errorf("%s differs", name)
		}
	}
	x, y := readCSV(a), readCSV(b)
	seconds := slices.Index(x[0], "seconds")
	if !slices.EqualFunc(x, y, func(r, s []string) bool { r[seconds] = s[seconds]; return slices.Equal(r, s) }) {
		t.Error("results.csv differs")
	}
}

func readCSV(dir string) [][]string {
	return must(csv.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(dir, "results.csv"))))).ReadAll())
}

func TestRunsAreEqualAtAnyThreadCount(t *testing.T) {
	path := setUp(t, rows(60, 1, false), grid+"learning_curve: [0.5]")
	a, b := t.TempDir(), t.TempDir()
	results := must(run(t.Context(), path, a, func(o *experiment.Options) { o.Threads = 1 }))
	must(run(t.Context(), path, b, func(o *experiment.Options) { o.Threads = 5 }))
	sameButForTimings(t, a, b)

	const trials = 3 * (2 + 1) * 2 * 3 * 2 // kernels, learners with C, seeds, folds, shares
	table := readCSV(a)
	if got := len(results.DataSets[0].Trials); got != trials || len(table) != 1+trials+1 {
		t.Errorf("%d trials in %d rows, want %d", got, len(table), trials)
	}
	if table[1][0] != "'-toy" {
		t.Errorf("a spreadsheet would compute %q", table[1][0])
	}
}

// TestKilledRunResumesToTheSameResults runs itself as the process to be killed.
func TestKilledRunResumesToTheSameResults(t *testing.T) {
	if path := os.Getenv("KILLED_EXPERIMENT"); path != "" {
		must(run(t.Context(), path, path+".out", func(o *experiment.Options) {
			o.Progress = func(stage string, done, total int) {
				if strings.HasSuffix(stage, "trials") && 2*done > total {
					_ = must(os.FindProcess(os.Getpid())).Kill()
					select {}
				}
			}
		}))
	}
	path := setUp(t, rows(60, 1, false), grid)
	child := exec.Command(must(os.Executable()), "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "KILLED_EXPERIMENT="+path)
	if printed, err := child.CombinedOutput(); err == nil || len(printed) > 0 {
		t.Fatalf("the process was not killed: %v\n%s", err, printed)
	}
	journal := filepath.Join(path+".out", "journal.jsonl")
	before := must(os.ReadFile(journal))
	write(t, journal, string(before)+`{"key":"a line cut sh`)

	var notes []string
	must(run(t.Context(), path, path+".out", func(o *experiment.Options) { o.Note = func(s string) { notes = append(notes, s) } }))
	after := must(os.ReadFile(journal))
	if !strings.Contains(notes[0], "resuming with 2") || !bytes.HasPrefix(after, before) {
		t.Errorf("the run did not resume: %q", notes)
	}
	whole := t.TempDir()
	must(run(t.Context(), path, whole))
	sameButForTimings(t, whole, path+".out")
	if got, want := bytes.Count(after, []byte("\n")), bytes.Count(must(os.ReadFile(filepath.Join(whole, "journal.jsonl"))), []byte("\n")); got != want {
		t.Errorf("the journal has %d lines, want %d: work was done twice", got, want)
	}
}

func TestTestSplitIsReadOnlyAfterTheWinnerIsTrained(t *testing.T) {
	path := setUp(t, rows(60, 1, false), "c: [1, 4]")
	test := filepath.Join(filepath.Dir(path), "test.jsonl")
	write(t, test, "{not a table")
	dir := t.TempDir()
	results := must(run(t.Context(), path, dir, func(o *experiment.Options) {
		o.Progress = func(stage string, _, _ int) {
			if strings.Contains(stage, "the winner, ") {
				write(t, test, rows(60, 1, false))
			}
		}
	}))
	d := results.DataSets[0]
	if d.TestInTrain != 60 || d.Test != d.Train || len(d.Caveats()) != 1 {
		t.Errorf("the test split is the training data, but got %+v, %+v, %q", d.Train, d.Test, d.Caveats())
	}
}

func TestSavedModelHasTheWinnersTestFigures(t *testing.T) {
	path, dir := setUp(t, rows(24, 1, true), grid), t.TempDir()
	winner := must(run(t.Context(), path, dir)).DataSets[0].Winner
	model := must(classifier.LoadFile(filepath.Join(dir, winner.Model)))
	got := must(model.Evaluate(t.Context(), corpora.Open(filepath.Join(filepath.Dir(path), "test.jsonl")), classifier.EvaluateOptions{Threads: 1}))
	if got.Accuracy != winner.Accuracy || got.ECE != winner.ECE || model.Info().Kernel != winner.FittedKernel {
		t.Errorf("the model gives %+v, the results say %+v", got, winner)
	}
}

func TestTestShareAndSampleComeOutOfTheTrainingData(t *testing.T) {
	path := setUp(t, strings.Repeat(rows(100, 1, false), 2), "")
	write(t, path, "data: [{name: a, train: train.jsonl}, {name: b, train: train.jsonl, test_share: 0.4, sample: 40}]")
	sets := must(run(t.Context(), path, t.TempDir())).DataSets
	for i, want := range [][3]int{{160, 40, 0}, {40, 80, 0}} {
		if got := [3]int{sets[i].Train.Documents, sets[i].Test.Documents, sets[i].TestInTrain}; got != want {
			t.Errorf("%s: train, test and both have %v, want %v", sets[i].Name, got, want)
		}
	}
}

func contents(dir string) map[string]string {
	files := map[string]string{}
	for _, e := range must(os.ReadDir(dir)) {
		files[e.Name()] = string(must(os.ReadFile(filepath.Join(dir, e.Name()))))
	}
	return files
}

func TestAnotherExperimentsFolderIsLeftAlone(t *testing.T) {
	train := rows(40, 1, false)
	used, foreign := t.TempDir(), t.TempDir()
	must(run(t.Context(), setUp(t, train, "c: 1"), used))
	write(t, filepath.Join(foreign, "results.json"), "mine")
	otherTest := setUp(t, train, "c: 1")
	write(t, filepath.Join(filepath.Dir(otherTest), "test.jsonl"), rows(8, 5, false))

	for _, c := range []struct{ path, dir, version, want string }{
		{setUp(t, train, "c: 2"), used, "v1", "other settings"},
		{setUp(t, train, "c: 1"), used, "v2", "another version"},
		{setUp(t, rows(40, 2, false), "c: 1"), used, "v1", "other train documents"},
		{otherTest, used, "v1", "other test documents"},
		{otherTest, foreign, "v1", "is no experiment's folder"},
	} {
		before := contents(c.dir)
		_, err := run(t.Context(), c.path, c.dir, func(o *experiment.Options) { o.Version = c.version })
		if err == nil || !strings.Contains(err.Error(), c.want) || !maps.Equal(before, contents(c.dir)) {
			t.Errorf("want %q and an untouched folder, got %v", c.want, err)
		}
	}
	if _, err := run(t.Context(), setUp(t, train, "c: 1\ntitle: Moved\nthreads: 1"), used); err != nil {
		t.Errorf("the same experiment, moved and retitled: %v", err)
	}
}

func TestFolderWithNoFinishedTrialCanBeUsedAgain(t *testing.T) {
	dir := t.TempDir()
	if _, err := run(t.Context(), setUp(t, rows(8, 1, false), "validation: {folds: 9}"), dir); err == nil || !strings.Contains(err.Error(), "cannot make 9 folds") {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	path := setUp(t, rows(8, 2, false), "validation: {folds: 2}")
	if _, err := run(ctx, path, dir); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	must(run(t.Context(), path, dir))
}

// shape lists the paths in a JSON text, each with the type of its value.
func shape(text []byte) map[string]bool {
	paths := map[string]bool{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		paths[fmt.Sprintf("%s %T", path, value)] = true
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				walk(path+"."+key, inner)
			}
		case []any:
			for _, inner := range value {
				walk(path+"[]", inner)
			}
		}
	}
	var root any
	must(0, json.Unmarshal(text, &root))
	walk("", root)
	return paths
}

// The golden file is what format version 1 promises. It must never be edited.
func TestResultsKeepFormatVersion1(t *testing.T) {
	golden := must(os.ReadFile("testdata/results-v1.json"))
	var old experiment.Results
	decoder := json.NewDecoder(bytes.NewReader(golden))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&old); err != nil {
		t.Fatal(err)
	}

	// Its config is an experiment file, and its hash that of the same documents.
	t.Chdir(filepath.Dir(setUp(t, rows(40, 1, false), "")))
	write(t, "again.json", string(must(json.Marshal(old.Config))))
	again := must(run(t.Context(), "again.json", "out"))
	if again.FormatVersion != old.FormatVersion || again.DataSets[0].Train != old.DataSets[0].Train {
		t.Errorf("format %d and %+v, want %d and %+v", again.FormatVersion, again.DataSets[0].Train, old.FormatVersion, old.DataSets[0].Train)
	}
	now := shape(must(os.ReadFile("out/results.json")))
	for path := range shape(golden) {
		if !now[path] {
			t.Errorf("results.json has lost %s", path)
		}
	}
}

// The golden journal is of splits that parted near copies. It must never be edited.
func TestAJournalOfVersion1Resumes(t *testing.T) {
	path, dir := filepath.Join(t.TempDir(), "x.yaml"), t.TempDir()
	write(t, path, "data: {demo: true}\nkernel: [norm(words(1)), norm(chars(3))]\nvalidation: {folds: 2}")
	golden := string(must(os.ReadFile("testdata/journal-v1.jsonl")))
	write(t, filepath.Join(dir, "journal.jsonl"), golden)
	best := must(run(t.Context(), path, dir, func(o *experiment.Options) { o.Version = "(devel)" })).DataSets[0].Ranking[0]
	want := must(run(t.Context(), path, t.TempDir())).DataSets[0].Ranking[0]
	if best.Accuracy != want.Accuracy || best.ROCAUC == nil || !strings.HasPrefix(contents(dir)["journal.jsonl"], golden) {
		t.Errorf("got %+v, want %+v", best, want)
	}
}
