package audit

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/train/plan"
)

func checkLabels(t *testing.T, docs []corpora.Document, threads int) Labels {
	t.Helper()
	labels, err := CheckLabels(t.Context(), docs, DefaultFolds, plan.Recipe{Threads: threads}, func(int, int) {})
	if err != nil {
		t.Fatal(err)
	}
	return labels
}

// topics makes 60 documents of each class, from words of its own.
func topics() (docs []corpora.Document) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, words := range []string{"bill fee charge refund price tax", "post parcel late box van door", "bug crash freeze error screen slow"} {
		vocabulary := strings.Fields(words)
		for range 60 {
			text := ""
			for range 10 {
				text += vocabulary[random.IntN(len(vocabulary))] + " "
			}
			docs = append(docs, corpora.Document{Text: text, Labels: vocabulary[:1]})
		}
	}
	return docs
}

func TestOnlyMisfiledDocumentsAreSuspects(t *testing.T) {
	docs := topics()
	if found := checkLabels(t, docs, 1).Suspects; len(found) > 0 {
		t.Errorf("clean data has suspects %+v", found)
	}
	docs[7].Labels, docs[100].Labels = []string{"bug"}, []string{"bill"}
	// A copy must not vouch for its original, nor a lone document be condemned.
	docs = append(docs, docs[7], corpora.Document{Text: "fee tax", Labels: []string{"lone"}}, corpora.Document{Labels: []string{"bug"}})
	labels := checkLabels(t, docs, 1)
	got := map[int]string{}
	for _, s := range labels.Suspects {
		got[s.Doc] = s.Suggested
	}
	if want := map[int]string{7: "bill", 100: "post", 180: "bill"}; !reflect.DeepEqual(got, want) || !slices.Equal(labels.Unjudged, []string{"lone"}) {
		t.Errorf("got %+v, want suspects %v", labels, want)
	}
	if again := checkLabels(t, docs, 4); !reflect.DeepEqual(again, labels) {
		t.Errorf("four threads give %+v", again)
	}
}

func TestAMissingSecondLabelIsSuggested(t *testing.T) {
	docs := topics()
	for i := range 40 {
		docs = append(docs, corpora.Document{Text: docs[i].Text + docs[60+i].Text, Labels: []string{"bill", "post"}})
	}
	docs[200].Labels = []string{"bill"}
	if found := checkLabels(t, docs, 0).Suspects; len(found) != 1 || found[0].Doc != 200 || found[0].Suggested != "post" {
		t.Errorf("suspects %+v", found)
	}
}

func TestDataTooSmallToJudgeHasNoSuspects(t *testing.T) {
	labels := checkLabels(t, []corpora.Document{{Text: "a", Labels: []string{"x"}}, {Text: "b", Labels: []string{"y"}}}, 0)
	if len(labels.Suspects) > 0 || !slices.Equal(labels.Unjudged, []string{"x", "y"}) {
		t.Errorf("got %+v", labels)
	}
}

func TestChanged20NewsLabelsFillTheTop500(t *testing.T) {
	docs := corpus(t, "20news/train.tar.gz")
	original, random := slices.Clone(docs), rand.New(rand.NewPCG(1, 0))
	for _, i := range random.Perm(len(docs))[:len(docs)/20] {
		for docs[i].Labels[0] == original[i].Labels[0] {
			docs[i].Labels = original[random.IntN(len(docs))].Labels
		}
	}
	found, changed := checkLabels(t, docs, 0).Suspects, 0
	for _, s := range found[:min(len(found), 500)] {
		if docs[s.Doc].Labels[0] != original[s.Doc].Labels[0] {
			changed++
		}
	}
	if t.Logf("%d of the top 500 were changed; %d suspects in all", changed, len(found)); changed < 425 {
		t.Error("want at least 425")
	}
}

func corpus(t *testing.T, name string) (docs []corpora.Document) {
	t.Helper()
	if testing.Short() {
		t.Skip("reads a corpus")
	}
	for d, err := range corpora.Open(testenv.Shared(t, "corpora/"+name)) {
		if err != nil {
			t.Fatal(err)
		}
		docs = append(docs, d)
	}
	return docs
}
