package classifier_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/thesaurus"
)

var endings = []string{"qa", "qb", "qc", "qd"}

// synonyms returns documents of made-up words that hardly ever recur. Only the
// thesaurus knows their class, by their endings.
func synonyms(seed uint64, n int) (docs []corpora.Document) {
	rng := rand.New(rand.NewPCG(seed, 1))
	for i := range n {
		class, words := i%len(endings), []string{fmt.Sprintf("w%dz%d", rng.IntN(1000), rng.IntN(9))}
		for range 3 {
			words = append(words, fmt.Sprintf("%x%s", rng.Uint32(), endings[class]))
		}
		docs = append(docs, corpora.Document{
			Key: fmt.Sprint(i), Text: strings.Join(words, " "), Labels: []string{"class_" + endings[class]}, Target: new(float64(class)),
		})
	}
	return docs
}

func TestAnEncoderWorksWhereverALeafDoesAndEncodesEachTextOnce(t *testing.T) {
	docs, test := synonyms(1, 400), synonyms(2, 100)
	for name, opts := range map[string]classifier.Options{
		"alone":     {Kernel: `embed("m")`},
		"sum":       {Kernel: `embed("m") + norm(words(1))`},
		"gaussian":  {Kernel: `gaussian(embed("m"))`},
		"default":   {Embed: "m"},
		"from disk": {Kernel: `embed("m") + norm(words(1))`, Memory: 200 << 10},
	} {
		t.Run(name, func(t *testing.T) {
			encoded := thesaurus.Use(t, "1")
			opts.Threads = 3
			m := mustTrain(t, docs, opts)
			if got := encoded.Swap(0); got != int64(len(docs)) {
				t.Errorf("training encoded %d texts of %d", got, len(docs))
			}
			if got := evaluate(t, m, test).Accuracy; got < 0.98 {
				t.Errorf("%v are right", got)
			}
			if got := encoded.Load(); got != int64(len(test)) {
				t.Errorf("evaluating encoded %d texts of %d", got, len(test))
			}
			if got := m.Classify(" "); got.Label != "" {
				t.Errorf("a blank text got %+v", got)
			}
			if opts.Threads = 1; !bytes.Equal(bytesOf(t, m), bytesOf(t, mustTrain(t, docs, opts))) {
				t.Error("one thread gave other bytes")
			}
		})
	}
}

func TestAnEncoderServesRegressionAndSeveralLabels(t *testing.T) {
	thesaurus.Use(t, "1")
	docs := synonyms(1, 200)
	values := mustTrain(t, docs, classifier.Options{Embed: "m", Learner: classifier.Ridge})
	if got := estimate(t, values, corpora.Document{Text: "xqd yqd zqd"}).Value; math.Abs(got-3) > 0.5 {
		t.Errorf("the value is %v, want 3", got)
	}
	for i := range docs {
		docs[i].Labels = append(docs[i].Labels, []string{"even", "odd"}[i%2])
	}
	got := mustTrain(t, docs, classifier.Options{Embed: "m"}).Classify("xqd yqd zqd").Labels
	if slices.Sort(got); !slices.Equal(got, []string{"class_qd", "odd"}) {
		t.Errorf("the labels are %q", got)
	}
}

// beyondTheThesaurus returns documents whose endings say nothing, while one word says all.
func beyondTheThesaurus(n int) []corpora.Document {
	docs := synonyms(1, n)
	for i := range docs {
		class := i / 4 % 3
		docs[i].Text, docs[i].Labels = docs[i].Text+fmt.Sprintf(" %dclass", class), []string{fmt.Sprint(class)}
	}
	return docs
}

func TestAnEncoderThatKnowsNothingIsLeftOut(t *testing.T) {
	thesaurus.Use(t, "1")
	if info := mustTrain(t, beyondTheThesaurus(240), classifier.Options{Embed: "m"}).Info(); len(info.Encoders) > 0 {
		t.Errorf("the kernel is %s", info.Kernel)
	}
}

func TestAnEncodersShareStandsApartInAnExplanation(t *testing.T) {
	thesaurus.Use(t, "1")
	docs := synonyms(1, 40)
	e, err := explain(mustTrain(t, docs, classifier.Options{Kernel: `embed("m") + norm(words(1))`}), docs[0], "")
	if err != nil {
		t.Fatal(err)
	}
	sum, encoders := e.Bias, 0
	for _, c := range e.Contributions {
		if sum += c.Value; c.Encoder && c.Text == "m" && c.Value > 0 {
			encoders++
		}
	}
	if encoders != 1 || len(e.Contributions) < 2 || math.Abs(sum-e.Score) > 1e-5 {
		t.Errorf("got %+v", e)
	}
}

func TestAStoredModelTakesOnlyTheWeightsThatItWasTrainedWith(t *testing.T) {
	thesaurus.Use(t, "1")
	path := filepath.Join("testdata", "encoder1", "endings.model")
	if *addGolden {
		if err := mustTrain(t, synonyms(1, 12), classifier.Options{Kernel: `embed("m")`}).Save(path); err != nil {
			t.Fatal(err)
		}
	}
	m, err := classifier.LoadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if e := m.Info().Encoders; len(e) != 1 || e[0].Name != "m" || e[0].Checksum != "1" || m.Classify("xqc yqc").Label != "class_qc" {
		t.Errorf("the encoders are %+v, and the answer %+v", e, m.Classify("xqc yqc"))
	}
	thesaurus.Use(t, "2")
	if _, err := m.Decider(classifier.Policy{}); err == nil || m.Classify("xqc yqc").Label != "" {
		t.Error("other weights were used")
	}
}

func TestATeacherAndClassNamesMakeAModelThatNeedsNoEncoder(t *testing.T) {
	// Each class has words of its own, which n-grams can learn, and which its name does not hold.
	rng := rand.New(rand.NewPCG(1, 2))
	docs := synonyms(1, 500)
	for i := range docs {
		words := make([]string, 4)
		for j := range words {
			words[j] = fmt.Sprintf("%c%d%s", 'f'+i%4, rng.IntN(20), endings[i%4])
		}
		docs[i].Text = strings.Join(words, " ")
	}
	opts := classifier.Options{Teacher: "m", Unlabelled: corpora.Slice(docs[:400]), Kernel: "norm(words(1))"}
	for _, ending := range endings {
		opts.Classes = append(opts.Classes, "class_"+ending+": x"+ending, " ")
	}
	encoded := thesaurus.Use(t, "1")
	m := mustTrain(t, nil, opts)
	encoded.Store(0)
	if got := evaluate(t, m, docs[400:]).Accuracy; got < 0.95 || encoded.Load() > 0 || len(m.Info().Encoders) > 0 {
		t.Errorf("%v are right, with %d texts encoded", got, encoded.Load())
	}
	if _, err := m.Threshold(0.9); !errors.Is(err, classifier.ErrTooLittleData) || !strings.Contains(err.Error(), "calibrate") {
		t.Errorf("a precision gave %v", err)
	}
}

func TestClassLinesAreLearnedButNeverHeldOut(t *testing.T) {
	opts := classifier.Options{Classes: []string{"class_qa", "class_qb", "lost_parcel: it never came"}}
	m := mustTrain(t, synonyms(1, 40), opts)
	if got := m.Info().HeldOut.Documents; got != 40 {
		t.Errorf("%d documents were held out, want 40", got)
	}
	for _, text := range []string{"a parcel", "never came"} {
		if got := m.Classify(text).Label; got != "lost_parcel" {
			t.Errorf("%q got %q", text, got)
		}
	}
}

func TestAnEncoderThatKnowsNothingIsNotAskedAboutThePile(t *testing.T) {
	encoded, docs := thesaurus.Use(t, "1"), beyondTheThesaurus(400)
	opts := classifier.Options{Unlabelled: corpora.Slice(docs[24:])}
	alone := mustTrain(t, docs[:24], opts)
	for _, asked := range []classifier.Options{{Teacher: "m"}, {Embed: "m"}} {
		asked.Unlabelled = opts.Unlabelled
		m := mustTrain(t, docs[:24], asked)
		if n := encoded.Swap(0); n != 24 || !bytes.Equal(bytesOf(t, m), bytesOf(t, alone)) || !strings.Contains(fmt.Sprint(m.Warnings()), `"m" did not help`) {
			t.Errorf("%d texts were encoded, the kernel is %s, and the warnings are %v", n, m.Info().Kernel, m.Warnings())
		}
	}
}
