package shard_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/bench"
	"github.com/doccls/doccls/internal/train/shard"
)

// synthetic returns lines of JSON, sorted by class, and their documents.
func synthetic(t testing.TB, size int64, classes int, seed uint64) (lines []string, docs []corpora.Document) {
	t.Helper()
	var b bytes.Buffer
	if err := (bench.Synthetic{Bytes: size, Classes: classes, Words: 30, Seed: seed}).Write(&b); err != nil {
		t.Fatal(err)
	}
	lines = slices.Sorted(strings.Lines(b.String()))
	for doc, err := range (corpora.Reader{}).Read(strings.NewReader(strings.Join(lines, "")), "made.jsonl") {
		if err != nil {
			t.Fatal(err)
		}
		docs = append(docs, doc)
	}
	return lines, docs
}

func partition(lines []string, n int) (parts [][]byte) {
	for i := range n {
		parts = append(parts, []byte(strings.Join(lines[i*len(lines)/n:(i+1)*len(lines)/n], "")))
	}
	return parts
}

func trained(t *testing.T, docs []corpora.Document, opts classifier.Options) *classifier.Model {
	t.Helper()
	model, err := classifier.Train(t.Context(), corpora.Slice(docs), opts)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// withoutTemporaryFolder makes every attempt to spill fail.
func withoutTemporaryFolder(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "absent")
	t.Setenv("TMPDIR", absent)
	t.Setenv("TMP", absent)
}

// spilled trains from disk, and fails if the documents would have fitted.
func spilled(t *testing.T, docs []corpora.Document, opts classifier.Options) *classifier.Model {
	t.Helper()
	t.Run("needs the disk", func(t *testing.T) {
		withoutTemporaryFolder(t)
		if _, err := classifier.Train(t.Context(), corpora.Slice(docs), opts); err == nil || !strings.Contains(err.Error(), "TMPDIR") {
			t.Errorf("with nowhere to spill: %v", err)
		}
	})
	return trained(t, docs, opts)
}

// checkSameSolution holds a model to the one that its kernel gives in memory.
func checkSameSolution(t *testing.T, got *classifier.Model, docs []corpora.Document) {
	t.Helper()
	info := got.Info()
	want := trained(t, docs, classifier.Options{Kernel: info.Kernel, Tolerance: 1e-4})
	if w := want.Info(); info.Features != w.Features || info.Dimensions != w.Dimensions || info.MultiLabel != w.MultiLabel || !slices.Equal(info.Labels, w.Labels) {
		t.Errorf("got %+v, want %+v", info, w)
	}
	for m, w := range want.Info().Machines {
		if g := info.Machines[m]; math.Abs(g.Objective/w.Objective-1) > 1e-4 || math.Abs(g.Margin/w.Margin-1) > 1e-2 || !g.Converged {
			t.Errorf("machine %d is %+v, want %+v", m, g, w)
		}
	}
	policy := classifier.Policy{Top: len(info.Labels)}
	wanted, _ := want.Decider(policy)
	given, _ := got.Decider(policy)
	for i := 0; i < len(docs); i += 7 {
		scores := map[string]float64{}
		ranked := wanted.Decide(docs[i]).Top
		for _, c := range ranked {
			scores[c.Label] = c.Score
		}
		if ranked = given.Decide(docs[i]).Top; len(ranked) != len(scores) {
			t.Fatalf("document %d has %d scores, want %d", i, len(ranked), len(scores))
		}
		for _, c := range ranked {
			if math.Abs(c.Score-scores[c.Label]) > 0.01 {
				t.Fatalf("document %d scores %v for %s, want %v", i, c.Score, c.Label, scores[c.Label])
			}
		}
	}
}

func TestSpilledTrainingFindsTheSolutionOfTrainingInMemory(t *testing.T) {
	several := func(i int, doc *corpora.Document) {
		doc.Labels = [][]string{doc.Labels, {doc.Labels[0], "extra"}, doc.Labels, nil}[i%4]
	}
	subject := func(_ int, doc *corpora.Document) {
		doc.Fields = []corpora.Field{{Name: "Subject", Text: doc.Text[:20]}}
	}
	numeric := func(_ int, doc *corpora.Document) {
		for i, letter := range "aeioubdfg" {
			doc.Vector = append(doc.Vector, corpora.Component{Index: i + 1, Value: float64(strings.Count(doc.Text, string(letter))%5) - 2})
		}
		doc.Text = ""
	}
	for _, c := range []struct {
		kernel  string
		classes int
		memory  int64
		change  func(int, *corpora.Document)
	}{
		{"norm(words(1..3, tf=binary, idf=1, contrast=0.5))", 2, 2e6, nil},
		{"norm(words(2, tf=log, idf=1, min_df=2)) + 0.5*norm(chars(2..3, inword=true, contrast=1))", 11, 2e6, nil},
		{"norm(words(1..2, contrast=1))", 3, 200e3, nil},
		{"norm(words(1, contrast=1))", 3, 300e3, several},
		{`norm(field("subject", chars(3)) + words(1))`, 3, 500e3, subject},
		{"norm(linear)", 3, 200e3, numeric},
	} {
		t.Run(c.kernel, func(t *testing.T) {
			_, docs := synthetic(t, 60e3, c.classes, 1)
			for i := 0; c.change != nil && i < len(docs); i++ {
				c.change(i, &docs[i])
			}
			checkSameSolution(t, spilled(t, docs, classifier.Options{Kernel: c.kernel, Memory: c.memory, Tolerance: 1e-3}), docs)
		})
	}
}

func TestClusterFindsTheSolutionOfTrainingInMemory(t *testing.T) {
	for _, c := range []struct{ classes, shards int }{{9, 1}, {2, 3}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			lines, docs := synthetic(t, 30e3, c.classes, 1)
			opts := classifier.Options{Kernel: "norm(words(1..2, tf=log, idf=1, contrast=0.5))", Tolerance: 2e-3}
			model, _, err := trainOnCluster(t.Context(), partition(lines, c.shards), shard.RowFormat{}, opts)
			if err != nil {
				t.Fatal(err)
			}
			checkSameSolution(t, model, docs)
		})
	}
}

// Beyond 16 shards, counts and weights are added up across the cluster.
func TestManyShardsComeCloseAtTheDefaultTolerance(t *testing.T) {
	lines, docs := synthetic(t, 60e3, 2, 1)
	opts := classifier.Options{Kernel: "norm(words(1, idf=1, contrast=0.5))"}
	model, _, err := trainOnCluster(t.Context(), partition(lines, 17), shard.RowFormat{}, opts)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := model.Info().Machines[0], trained(t, docs, opts).Info().Machines[0]; math.Abs(got.Objective/want.Objective-1) > 0.005 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestDroppedFeaturesShowInTheKernelAndAWarning(t *testing.T) {
	_, docs := synthetic(t, 60e3, 3, 1)
	model := spilled(t, docs, classifier.Options{Kernel: "norm(words(1..3))", Memory: 200e3})
	if kernel := model.Info().Kernel; !strings.Contains(kernel, "min_df=") || !strings.Contains(fmt.Sprint(model.Warnings()), "Options.Memory") {
		t.Errorf("the kernel is %s, with the warnings %v", kernel, model.Warnings())
	}
}

func TestSpilledModelIsTheSameAtAnyThreadCount(t *testing.T) {
	_, docs := synthetic(t, 100e3, 20, 1)
	var files [3]bytes.Buffer
	for i, threads := range []int{1, 2, 5} {
		if _, err := spilled(t, docs, classifier.Options{Memory: 1e6, Threads: threads}).WriteTo(&files[i]); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(files[i].Bytes(), files[0].Bytes()) {
			t.Errorf("%d threads give another model than 1", threads)
		}
	}
}

func TestDataThatFitsNeverTouchesTheDisk(t *testing.T) {
	_, docs := synthetic(t, 20e3, 3, 1)
	withoutTemporaryFolder(t)
	var bounded, free bytes.Buffer
	_, _ = trained(t, docs, classifier.Options{Memory: 1e9}).WriteTo(&bounded)
	if _, _ = trained(t, docs, classifier.Options{}).WriteTo(&free); !bytes.Equal(bounded.Bytes(), free.Bytes()) {
		t.Error("a bound that is not reached changes the model")
	}
}

// Were held-out labels to reach contrast or the fit, random labels would seem learnable.
func TestHeldOutAccuracyOfRandomLabelsIsChance(t *testing.T) {
	_, docs := synthetic(t, 300e3, 2, 1)
	for i := range docs {
		docs[i].Labels = []string{fmt.Sprint(i % 2)}
	}
	held := spilled(t, docs, classifier.Options{Kernel: "norm(words(1..2, contrast=2))", Memory: 5e6}).Info().HeldOut
	if held.Documents < 200 || math.Abs(held.Accuracy-0.5) > 0.1 {
		t.Errorf("held out: %+v", held)
	}
}

func TestSpilledTrainingTakesTheOtherOptions(t *testing.T) {
	_, docs := synthetic(t, 100e3, 3, 1)
	_, recent := synthetic(t, 10e3, 3, 2)
	info := spilled(t, docs, classifier.Options{Memory: 10e6, Auto: true, MaxSize: 20e3, Validate: corpora.Slice(recent)}).Info()
	if info.Size > 20e3 || info.HeldOut.Documents != len(recent) || info.HeldOut.Accuracy < 0.7 || info.Documents != len(docs) {
		t.Errorf("got %+v", info)
	}
}

func TestNoFileOutlivesTraining(t *testing.T) {
	_, docs := synthetic(t, 60e3, 3, 1)
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	t.Setenv("TMP", folder)
	// A file with no name lasts while it is open. Not every system can show that.
	open := func() (n int) {
		links, _ := filepath.Glob("/proc/self/fd/*")
		for _, link := range links {
			if target, _ := os.Readlink(link); strings.HasPrefix(target, folder) {
				n++
			}
		}
		return n
	}
	for _, stopAt := range []int{0, 100, 200, 300, 400, math.MaxInt} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := classifier.Train(ctx, corpora.Slice(docs), classifier.Options{Memory: 300e3, Progress: func(p classifier.Progress) {
			if p.Stage == "training" && p.Done >= stopAt {
				cancel()
			}
		}})
		cancel()
		if stopAt == math.MaxInt && err != nil || stopAt < math.MaxInt && !errors.Is(err, context.Canceled) {
			t.Errorf("stopped at %d: %v", stopAt, err)
		}
		if left, _ := os.ReadDir(folder); len(left)+open() > 0 {
			t.Errorf("stopped at %d: %v are left, and %d open", stopAt, left, open())
		}
	}
}

func TestBadSpilledDataIsRefusedWithItsCause(t *testing.T) {
	for want, change := range map[string]func([]corpora.Document, *classifier.Options){
		"only one class": func(docs []corpora.Document, _ *classifier.Options) {
			for i := range docs {
				docs[i].Labels = []string{"same"}
			}
		},
		"made.jsonl:300 has no label":      func(docs []corpora.Document, _ *classifier.Options) { docs[299].Labels = nil },
		"made.jsonl:300: a label is empty": func(docs []corpora.Document, _ *classifier.Options) { docs[299].Labels = []string{""} },
		"Options.MaxClasses":               func(_ []corpora.Document, o *classifier.Options) { o.MaxClasses = 2 },
		`no document has the field "to"`:   func(_ []corpora.Document, o *classifier.Options) { o.Kernel = `field("to", words(1))` },
		"nothing to learn from":            func(_ []corpora.Document, o *classifier.Options) { o.Kernel = "words(60)" },
		"only the SVM trains from disk":    func(_ []corpora.Document, o *classifier.Options) { o.Learner = classifier.Perceptron },
		"do not fit in this memory; raise": func(_ []corpora.Document, o *classifier.Options) { o.Memory = 1 },
	} {
		_, docs := synthetic(t, 60e3, 3, 1)
		opts := classifier.Options{Memory: 200e3}
		change(docs, &opts)
		if _, err := classifier.Train(t.Context(), corpora.Slice(docs), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAClusterLeavesOutRowsWithNoLabel(t *testing.T) {
	lines, _ := synthetic(t, 5e3, 2, 1)
	bare := []byte(`{"text":"a"}` + "\n" + `{"text":"b","label":"NULL"}`)
	model, _, err := trainOnCluster(t.Context(), append(partition(lines, 2), bare), shard.RowFormat{}, classifier.Options{})
	if err != nil || model.Info().Documents != len(lines) {
		t.Errorf("got the error %v", err)
	}
	if _, _, err := trainOnCluster(t.Context(), [][]byte{bare}, shard.RowFormat{}, classifier.Options{}); err == nil || !strings.Contains(err.Error(), "no row has a label") {
		t.Errorf("got the error %v", err)
	}
}

func TestBadRowFailsAClusterUnlessSkipped(t *testing.T) {
	lines, _ := synthetic(t, 5e3, 2, 1)
	parts := append(partition(lines, 2), []byte(`{"label":"textless"}`), nil)
	_, _, err := trainOnCluster(t.Context(), parts, shard.RowFormat{}, classifier.Options{})
	if err == nil || !strings.Contains(err.Error(), "partition 2: no text column") || !strings.Contains(err.Error(), "Reader.SkipBadRows") {
		t.Errorf("got %v", err)
	}
	model, _, err := trainOnCluster(t.Context(), parts, shard.RowFormat{SkipBadRows: true}, classifier.Options{})
	if err != nil || model.Info().Documents != len(lines) {
		t.Errorf("skipping: %v", err)
	}
}
