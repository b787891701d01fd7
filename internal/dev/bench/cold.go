package bench

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/doccls/doccls/corpora"
)

// A ColdStart holds the median seconds that a new process takes to classify
// one file, with its model in the page cache.
type ColdStart struct {
	Corpus           string
	Bytes            int // of the file
	Doccls, FastText float64
}

func (c ColdStart) String() string {
	return fmt.Sprintf("%s, one file of %d bytes: doccls %.1f ms, fasttext %.1f ms, %.2fx\n",
		c.Corpus, c.Bytes, 1000*c.Doccls, 1000*c.FastText, c.FastText/c.Doccls)
}

// Cold trains doccls, and the fasttext binary with its defaults, and times both
// on the corpus's first test document.
func (s Setup) Cold(ctx context.Context, corpus, fastText string) (ColdStart, error) {
	train, test, err := splits(corpus)
	if err != nil {
		return ColdStart{}, err
	}
	var text string
	for d, err := range corpora.Open(test) {
		if err != nil {
			return ColdStart{}, err
		}
		text = oneLine(d.Text) + "\n"
		break
	}
	file, theirs := filepath.Join(s.Scratch, "one.txt"), filepath.Join(s.Scratch, "fasttext")
	if err := errors.Join(os.WriteFile(file, []byte(text), 0o666), writeFastText(train, theirs+".txt")); err != nil {
		return ColdStart{}, err
	}
	if _, err := s.train(ctx, train); err != nil {
		return ColdStart{}, err
	}
	if _, err := measure(ctx, nil, fastText, "supervised", "-input", theirs+".txt", "-output", theirs, "-verbose", "0"); err != nil {
		return ColdStart{}, err
	}
	var seconds [2][]float64
	for range s.Repeats {
		for i, command := range [][]string{{s.Doccls, "classify", s.model(), file}, {fastText, "predict", theirs + ".bin", file}} {
			used, err := measure(ctx, nil, command...)
			if err != nil {
				return ColdStart{}, err
			}
			seconds[i] = append(seconds[i], used.seconds)
		}
	}
	return ColdStart{filepath.Base(corpus), len(text), median(seconds[0]), median(seconds[1])}, nil
}

// punctuation is set apart because fastText cuts words at spaces alone. Left on
// the words it would swell fastText's vocabulary, and so its time to load.
var punctuation = func() *strings.Replacer {
	var pairs []string
	for _, mark := range `.,;:!?'"/()<>@` {
		pairs = append(pairs, string(mark), " "+string(mark)+" ")
	}
	return strings.NewReplacer(pairs...)
}()

func oneLine(text string) string {
	return strings.Join(strings.Fields(punctuation.Replace(strings.ToLower(text))), " ")
}

// writeFastText writes labelled data in fastText's format, shuffled as it needs.
func writeFastText(data, path string) error {
	var lines []string
	for d, err := range corpora.Open(data) {
		if err != nil {
			return err
		}
		line := ""
		for _, label := range d.Labels {
			line += "__label__" + strings.Join(strings.Fields(label), "_") + " "
		}
		lines = append(lines, line+oneLine(d.Text)+"\n")
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	for _, i := range rand.New(rand.NewPCG(0, 0)).Perm(len(lines)) {
		_, _ = w.WriteString(lines[i]) // Flush has the error.
	}
	return errors.Join(w.Flush(), f.Close())
}
