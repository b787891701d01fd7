package classifier_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
)

const motif, motifsOtherStrand = "CCAGCAGGGGGC", "GCCCCCTGCTGG"

// planted returns random DNA, every second sequence with the motif on one of its strands.
func planted(seed uint64, n int) []corpora.Document {
	r, docs := rand.New(rand.NewPCG(seed, 0)), make([]corpora.Document, n)
	for i := range docs {
		letters, label := make([]byte, 40), "free"
		for j := range letters {
			letters[j] = "ACGT"[r.IntN(4)]
		}
		if i%2 == 0 {
			label = "bound"
			copy(letters[r.IntN(28):], []string{motif, motifsOtherStrand}[r.IntN(2)])
		}
		docs[i] = corpora.Document{Text: string(letters), Labels: []string{label}}
	}
	return docs
}

func trainOn(t *testing.T, docs []corpora.Document, opts classifier.Options) *classifier.Model {
	t.Helper()
	m, err := classifier.Train(t.Context(), corpora.Slice(docs), opts)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func explanationOf(t *testing.T, m *classifier.Model, doc corpora.Document) classifier.Explanation {
	t.Helper()
	e, err := explain(m, doc, "bound")
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// A power of 1 hides the explicit map, so the same problem is solved on kernel rows.
func TestSequenceKernelsScoreAlikeOnWeightsOnDiskAndOnRows(t *testing.T) {
	docs := planted(1, 80)
	for _, kernel := range []string{
		"norm(gapped(8, 3, revcomp=true, samples=6))",
		"norm(gapped(6, 1, tf=binary, idf=1, contrast=0.5, min_df=2)) + norm(chars(3..6, revcomp=true, tf=log))",
	} {
		rows := trainOn(t, docs, classifier.Options{Kernel: "(" + kernel + ")^1", Tolerance: 1e-5})
		for _, memory := range []int64{0, 2 << 20} {
			weights := trainOn(t, docs, classifier.Options{Kernel: kernel, Tolerance: 1e-5, Memory: memory})
			for _, doc := range planted(2, 4) {
				if got, want := explanationOf(t, weights, doc).Score, explanationOf(t, rows, doc).Score; math.Abs(got-want) > 2e-3 {
					t.Errorf("%s in %d bytes scores %v, and %v on rows", kernel, memory, got, want)
				}
			}
		}
	}
}

func TestExplainFindsAPlantedMotif(t *testing.T) {
	doc := corpora.Document{Text: "ATTACATGAT" + strings.ToLower(motif) + "TATAGATCAA"}
	for _, kernel := range []string{"norm(gapped(10, 4, revcomp=true, samples=20))", "norm(chars(8, revcomp=true))"} {
		e := explanationOf(t, trainOn(t, planted(1, 80), classifier.Options{Kernel: kernel}), doc)
		top := e.Contributions[0]
		if span := top.Spans[0]; len(top.Spans) != 1 || doc.Text[span[0]:span[1]] != top.Text || !strings.Contains(strings.ToLower(motif), top.Text) {
			t.Errorf("%s: the greatest contribution is %+v", kernel, top)
		}
	}
}

// The confidences are those that the release which wrote each file gave. They
// hold the masks that a seed draws, the hashes, and which kernels list their features.
func TestStoredSequenceModelsAnswerAsTheyDid(t *testing.T) {
	for name, want := range map[string]float64{"weights.model": 0.9059820950148223, "support.model": 0.7069661031065515} {
		m, err := classifier.LoadFile(filepath.Join("testdata", "sequences1", name))
		if err != nil {
			t.Fatal(err)
		}
		if got := m.Classify("TGCCCCCTGCUGGtaa"); got.Label != "bound" || math.Abs(got.Confidence-want) > 1e-6 {
			t.Errorf("%s: got %+v, want confidence %v", name, got, want)
		}
	}
}

func TestTheDefaultHeedsTheStrandWhereOnlyThatTellsClassesApart(t *testing.T) {
	var docs []corpora.Document
	for _, doc := range planted(3, 300) {
		if doc.Labels[0] == "bound" {
			docs = append(docs, corpora.Document{Text: doc.Text, Labels: []string{strconv.FormatBool(strings.Contains(doc.Text, motif))}})
		}
	}
	if kernel := trainOn(t, docs, classifier.Options{}).Info().Kernel; strings.Contains(kernel, "revcomp") {
		t.Errorf("the default is %s", kernel)
	}
}

func TestTheDefaultRanksPublicSequences(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on whole corpora")
	}
	for corpus, least := range map[string]float64{"ctcf": 0.965, "scop-2.19": 0.78} {
		folder, reader := testenv.Shared(t, "corpora/"+corpus), corpora.Reader{Schema: &corpora.Schema{Labels: []string{"header"}}}
		m, err := classifier.Train(t.Context(), reader.Open(filepath.Join(folder, "train.fasta.gz")), classifier.Options{})
		if err != nil {
			t.Fatal(err)
		}
		metrics, err := m.Evaluate(t.Context(), reader.Open(filepath.Join(folder, "test.fasta.gz")), classifier.EvaluateOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if got := metrics.Separation.ROCAUC; got < least {
			t.Errorf("%s: ROC AUC is %.4f, want at least %v", corpus, got, least)
		}
	}
}
