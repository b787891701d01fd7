package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/base/parallel"
)

// A Growth holds the medians of training on corpora of rising size.
type Growth struct {
	Corpora          []string
	Seconds, PeakMiB []float64
	ModelMB          []float64
}

func (g Growth) String() (s string) {
	for i, corpus := range g.Corpora {
		s += fmt.Sprintf("%s: %.2f s, %.0f MiB, a model of %.1f MB", corpus, g.Seconds[i], g.PeakMiB[i], g.ModelMB[i])
		if i > 0 {
			s += fmt.Sprintf("; %.1fx the time and %.1fx the memory of the one before", g.Seconds[i]/g.Seconds[i-1], g.PeakMiB[i]/g.PeakMiB[i-1])
		}
		s += "\n"
	}
	return s
}

// Growth trains on the corpora in turns.
func (s Setup) Growth(ctx context.Context, corpora []string) (Growth, error) {
	seconds, peaks := make([][]float64, len(corpora)), make([][]float64, len(corpora))
	g := Growth{ModelMB: make([]float64, len(corpora))}
	for range s.Repeats {
		for i, corpus := range corpora {
			train, _, err := splits(corpus)
			if err != nil {
				return Growth{}, err
			}
			used, err := s.train(ctx, train)
			if err != nil {
				return Growth{}, err
			}
			model, err := os.Stat(s.model())
			if err != nil {
				return Growth{}, err
			}
			g.ModelMB[i] = float64(model.Size()) / 1e6
			seconds[i], peaks[i] = append(seconds[i], used.seconds), append(peaks[i], used.peakMiB)
		}
	}
	for i, corpus := range corpora {
		g.Corpora, g.Seconds, g.PeakMiB = append(g.Corpora, filepath.Base(corpus)), append(g.Seconds, median(seconds[i])), append(g.PeakMiB, median(peaks[i]))
	}
	return g, nil
}

// Classes is [Setup.Growth] on synthetic corpora with so many classes, each of
// which has the same number of documents.
func (s Setup) Classes(ctx context.Context, counts []int, documents, words int) (Growth, error) {
	var corpora []string
	for _, classes := range counts {
		corpus := filepath.Join(s.Scratch, strconv.Itoa(classes)+" classes")
		if err := os.MkdirAll(corpus, 0o777); err != nil {
			return Growth{}, err
		}
		for seed, split := range []string{"train.jsonl", "test.jsonl"} {
			text := Synthetic{Documents: classes * documents, Classes: classes, Words: words, Seed: uint64(seed)}
			if err := atomicfile.Write(filepath.Join(corpus, split), text.Write); err != nil {
				return Growth{}, err
			}
		}
		corpora = append(corpora, corpus)
	}
	return s.Growth(ctx, corpora)
}

// A Speedup holds the median seconds of training on one thread, on two, and as
// two processes of one thread at once. Those share nothing but the machine, so
// they show what its second core is worth.
type Speedup struct {
	Corpus         string
	One, Two, Pair float64
}

func (u Speedup) String() string {
	return fmt.Sprintf("%s: one thread %.3f s, two threads %.3f s, %.2fx; two processes at once %.3f s, %.2fx\n",
		u.Corpus, u.One, u.Two, u.One/u.Two, u.Pair, 2*u.One/u.Pair)
}

// Speedup trains on a corpus in each of the three ways in turn.
func (s Setup) Speedup(ctx context.Context, corpus string) (Speedup, error) {
	train, _, err := splits(corpus)
	if err != nil {
		return Speedup{}, err
	}
	var seconds [3][]float64
	for range s.Repeats {
		for i, way := range []struct{ processes, threads int }{{1, 1}, {1, 2}, {2, 1}} {
			start := time.Now()
			err := parallel.For(ctx, way.processes, way.processes, func(_, process int) error {
				_, err := s.trainInto(ctx, s.model()+strconv.Itoa(process), train, "--threads", strconv.Itoa(way.threads))
				return err
			})
			if err != nil {
				return Speedup{}, err
			}
			seconds[i] = append(seconds[i], time.Since(start).Seconds())
		}
	}
	return Speedup{filepath.Base(corpus), median(seconds[0]), median(seconds[1]), median(seconds[2])}, nil
}
