package bench

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora"
)

// A Long holds what one long document costs: the median seconds and peak memory
// of classifying it, and of explaining it in each format.
type Long struct {
	Corpus           string
	Commands         []string
	Seconds, PeakMiB []float64
}

func (l Long) String() string {
	var b strings.Builder
	for i, command := range l.Commands {
		fmt.Fprintf(&b, "%s, %-22s %6.2f s (%.1fx) %5.0f MiB\n", l.Corpus, command, l.Seconds[i], l.Seconds[i]/l.Seconds[0], l.PeakMiB[i])
	}
	return b.String()
}

// Long trains on a corpus, and measures its model on one document.
func (s Setup) Long(ctx context.Context, corpus, document string) (Long, error) {
	train, _, err := splits(corpus)
	if err != nil {
		return Long{}, err
	}
	if _, err := s.train(ctx, train); err != nil {
		return Long{}, err
	}
	l := Long{Corpus: filepath.Base(corpus), Commands: []string{"classify", "explain", "explain --format json", "explain --format csv"}}
	seconds, peaks := make([][]float64, len(l.Commands)), make([][]float64, len(l.Commands))
	for range s.Repeats {
		for i, command := range l.Commands {
			used, err := measure(ctx, nil, slices.Concat([]string{s.Doccls}, strings.Fields(command), []string{s.model(), document})...)
			if err != nil {
				return Long{}, err
			}
			seconds[i], peaks[i] = append(seconds[i], used.seconds), append(peaks[i], used.peakMiB)
		}
	}
	for i := range l.Commands {
		l.Seconds, l.PeakMiB = append(l.Seconds, median(seconds[i])), append(l.PeakMiB, median(peaks[i]))
	}
	return l, nil
}

// Join writes a corpus's texts as one document of up to so many bytes, and returns its path.
func (s Setup) Join(corpus string, size int) (string, error) {
	train, test, err := splits(corpus)
	if err != nil {
		return "", err
	}
	f, err := os.Create(filepath.Join(s.Scratch, "long.txt"))
	if err != nil {
		return "", err
	}
	w := bufio.NewWriter(f)
	for d, err := range corpora.Open(test, train) {
		size -= len(d.Text) + 1
		if err != nil {
			return "", errors.Join(err, f.Close())
		}
		if size < 0 {
			break
		}
		_, _ = w.WriteString(d.Text + "\n") // Flush has the error.
	}
	return f.Name(), errors.Join(w.Flush(), f.Close())
}
