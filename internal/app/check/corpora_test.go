package check

import (
	"flag"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/corpora/formats"
	"github.com/doccls/doccls/internal/dev/testenv"
)

var choices = flag.Int("choices", 0, "measure on so many choices of classes of each public corpus")

// byClass reads a split of a public corpus. Each id starts with its class.
func byClass(t *testing.T, corpus, split string) map[string][]corpora.Document {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "corpora/"+corpus), split+".*"))
	classes := map[string][]corpora.Document{}
	for doc, err := range (corpora.Reader{Formats: formats.New(formats.Options{})}).Open(paths...) {
		if err != nil {
			t.Fatal(err)
		}
		doc.ID = doc.Labels[0] + ":" + doc.ID
		classes[doc.Labels[0]] = append(classes[doc.Labels[0]], doc)
	}
	return classes
}

func draw(random *rand.Rand, docs []corpora.Document, n int) []corpora.Document {
	docs = slices.Clone(docs)
	random.Shuffle(len(docs), func(i, j int) { docs[i], docs[j] = docs[j], docs[i] })
	return docs[:min(n, len(docs))]
}

// tryChoice trains on ten random classes. It reports whether an eleventh is found as a
// fifth of up to 500 documents, and how many of 20 ordinary draws are taken for stale.
func tryChoice(t *testing.T, random *rand.Rand, train, test map[string][]corpora.Document) (found bool, alarms int) {
	labels := slices.Sorted(maps.Keys(train))
	random.Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
	var known, ordinary []corpora.Document
	for _, label := range labels[:10] {
		known, ordinary = append(known, train[label]...), append(ordinary, test[label]...)
	}
	model, label := trained(t, known), labels[10]
	strange := draw(random, slices.Concat(test[label], train[label]), min(100, len(ordinary)/4))
	r := run(t, model, append(draw(random, ordinary, 4*len(strange)), strange...))
	mostly := func(ids []string) bool {
		return 2*len(slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !strings.HasPrefix(id, label+":") })) > len(ids)
	}
	for range 20 {
		if run(t, model, draw(random, ordinary, min(500, 3*len(ordinary)/4))).Stale {
			alarms++
		}
	}
	return r.Stale && len(r.Groups) > 0 && mostly(r.Groups[0].IDs) && mostly(r.Groups[0].Members), alarms
}

func TestAnEleventhClassIsFoundAndOrdinaryDocumentsAreNotStale(t *testing.T) {
	names, n := []string{"banking77"}, 10
	if *choices > 0 {
		names, n = []string{"banking77", "clinc150", "20news", "c50", "ohsumed"}, *choices
	}
	for _, corpus := range names {
		t.Run(corpus, func(t *testing.T) {
			train, test := byClass(t, corpus, "train"), byClass(t, corpus, "test")
			found, quiet, both := 0, 0, 0
			for choice := range n {
				isFound, alarms := tryChoice(t, rand.New(rand.NewPCG(uint64(choice), 0)), train, test)
				if isFound {
					found++
				}
				if alarms <= 1 {
					quiet++
				}
				if isFound && alarms <= 1 {
					both++
				}
			}
			if t.Logf("of %d choices: found in %d, at most one false alarm in %d, both in %d", n, found, quiet, both); *choices == 0 && (found < 8 || quiet < 9) {
				t.Fail()
			}
		})
	}
}
