// Command kernels measures doccls's kernel path beside LIBSVM and kernlab.
//
//	go run ./internal/dev/bench/kernels svm TRAIN TEST
//	go run ./internal/dev/bench/kernels subsequence DATA
//
// svm needs svm-train and svm-predict on the PATH, and subsequence needs
// Rscript with kernlab. Each checks that both sides computed the same thing.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/bench"
)

func main() {
	var b benchmark
	flag.StringVar(&b.doccls, "doccls", "", "the `binary` to measure (default: build this checkout's)")
	flag.IntVar(&b.repeats, "repeats", 5, "take doccls's median of `N` runs; a peer runs once")
	flag.IntVar(&b.every, "every", 5, "svm: take every `N`th document")
	flag.IntVar(&b.texts, "texts", 200, "subsequence: take `N` texts")
	flag.IntVar(&b.length, "length", 200, "subsequence: cut each text to `N` characters")
	flag.IntVar(&b.k, "k", 3, "subsequence: the `length` of the subsequences")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type benchmark struct {
	doccls, dir                      string
	repeats, every, texts, length, k int
}

func (b *benchmark) run(ctx context.Context, args []string) (err error) {
	svm, subsequence := len(args) == 3 && args[0] == "svm", len(args) == 2 && args[0] == "subsequence"
	if !svm && !subsequence || min(b.repeats, b.every, b.texts, b.length, b.k) < 1 {
		return errors.New("usage: kernels [flags] svm TRAIN TEST | subsequence DATA; every number is at least 1")
	}
	if b.dir, err = os.MkdirTemp("", "doccls-kernels"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if b.doccls == "" {
		if b.doccls, err = bench.Build(ctx, b.dir); err != nil {
			return err
		}
	}
	if svm {
		return b.svm(ctx, args[1], args[2])
	}
	return b.subsequence(ctx, args[1])
}

// A timing is what a whole process took, in seconds, and what it printed.
type timing struct {
	wall, cpu float64
	stdout    []byte
}

// measure runs a command some times, and returns the run of median wall time.
func measure(ctx context.Context, repeats int, command ...string) (timing, error) {
	var runs []timing
	for range repeats {
		var stderr bytes.Buffer
		cmd := exec.CommandContext(ctx, command[0], command[1:]...)
		cmd.Stderr = &stderr
		start := time.Now()
		stdout, err := cmd.Output()
		if err != nil {
			return timing{}, fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, &stderr)
		}
		runs = append(runs, timing{time.Since(start).Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), stdout})
	}
	slices.SortFunc(runs, func(a, b timing) int { return int(1e9 * (a.wall - b.wall)) })
	return runs[len(runs)/2], nil
}

func report(job, peer string, ours, theirs timing) {
	fmt.Printf("%-9s doccls %.2f s (CPU %.2f s), %s %.1f s (CPU %.1f s): %.1f times faster (CPU %.1f)\n",
		job, ours.wall, ours.cpu, peer, theirs.wall, theirs.cpu, theirs.wall/ours.wall, theirs.cpu/ours.cpu)
}

// read returns every nth document at path.
func read(path string, n int) (docs []corpora.Document, err error) {
	i := 0
	for doc, err := range corpora.Open(path) {
		if err != nil {
			return nil, err
		}
		if i++; (i-1)%n == 0 {
			docs = append(docs, doc)
		}
	}
	return docs, nil
}

// write saves documents as JSON Lines.
func write(path string, docs []corpora.Document) error {
	var out bytes.Buffer
	for _, d := range docs {
		row := struct {
			Text  string `json:"text"`
			Label string `json:"label"`
		}{d.Text, strings.Join(d.Labels, ",")}
		if err := json.NewEncoder(&out).Encode(row); err != nil {
			return err
		}
	}
	return os.WriteFile(path, out.Bytes(), 0o600)
}
