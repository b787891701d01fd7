package bench

import (
	"bufio"
	"errors"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/doccls/doccls/corpora"
)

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

// writeFastText writes labelled data in fastText's format, shuffled as it needs,
// so many times over. It returns the first document's text.
func writeFastText(data, path string, copies int) (first string, _ error) {
	var lines []string
	for d, err := range corpora.Open(data) {
		if err != nil {
			return "", err
		}
		if lines == nil {
			first = oneLine(d.Text) + "\n"
		}
		line := ""
		for _, label := range d.Labels {
			line += "__label__" + strings.Join(strings.Fields(label), "_") + " "
		}
		lines = append(lines, line+oneLine(d.Text)+"\n")
	}
	f, err := os.Create(path)
	if err != nil {
		return "", err
	}
	w := bufio.NewWriter(f)
	order := rand.New(rand.NewPCG(0, 0)).Perm(len(lines))
	for range copies {
		for _, i := range order {
			_, _ = w.WriteString(lines[i]) // Flush has the error.
		}
	}
	return first, errors.Join(w.Flush(), f.Close())
}
