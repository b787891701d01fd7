package check

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func trained(t *testing.T, docs []corpora.Document) *classifier.Model {
	t.Helper()
	var opts classifier.Options
	if docs[0].Target != nil {
		opts.Learner = classifier.Ridge
	}
	model, err := classifier.Train(t.Context(), corpora.Slice(docs), opts)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func run(t *testing.T, model *classifier.Model, docs []corpora.Document) Result {
	t.Helper()
	r, err := Run(t.Context(), model, corpora.Slice(docs), Options{Skipped: func(err error) { t.Error(err) }})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// about returns n documents for each subject, with five of its 15 words among five of 200 common ones.
func about(random *rand.Rand, n int, subjects ...string) (docs []corpora.Document) {
	for _, subject := range subjects {
		for i := range n {
			var text strings.Builder
			for range 5 {
				fmt.Fprintf(&text, "%s%c w%d ", subject, 'a'+random.IntN(15), random.IntN(200))
			}
			docs = append(docs, corpora.Document{ID: fmt.Sprint(subject, i), Text: text.String(), Labels: []string{subject}})
		}
	}
	return docs
}

func TestANewSubjectIsFoundForEveryKindOfModel(t *testing.T) {
	for kind, change := range map[string]func(*corpora.Document){
		"one label":      func(*corpora.Document) {},
		"several labels": func(d *corpora.Document) { d.Labels = append(d.Labels, fmt.Sprint("length", len(d.Labels[0])%2)) },
		"regression":     func(d *corpora.Document) { d.Target, d.Labels = new(float64(len(d.Labels[0]))), nil },
	} {
		random := rand.New(rand.NewPCG(1, 1))
		docs := about(random, 100, "tax", "rent", "motor")
		for i := range docs {
			change(&docs[i])
		}
		model, ordinary := trained(t, docs), about(random, 80, "tax", "rent", "motor")
		if r := run(t, model, ordinary); r.Stale || len(r.Classes) > 0 || (r.Values != nil) != (kind == "regression") {
			t.Errorf("%s: got %+v for ordinary documents", kind, r)
		}
		r := run(t, model, slices.Concat(ordinary, about(random, 30, "quiz"), about(random, 50, "plumb")))
		if !r.Stale || len(r.Groups) != 2 {
			t.Fatalf("%s: got %+v", kind, r)
		}
		for i, want := range []string{"plumb", "quiz"} {
			g := r.Groups[i]
			isOther := func(s string) bool { return !strings.HasPrefix(s, want) }
			if size := 50 - 20*i; g.Size < size-5 || g.Size > size+5 || !g.New || len(g.IDs) != 3 || slices.ContainsFunc(slices.Concat(g.IDs, g.Words[:3]), isOther) {
				t.Errorf("%s: got %+v for %s", kind, g, want)
			}
		}
	}
}

func TestAChangedMixOfClassesIsReportedButNotStale(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	model := trained(t, about(random, 100, "tax", "rent", "motor"))
	r := run(t, model, append(about(random, 200, "rent"), about(random, 100, "tax")...))
	slices.SortFunc(r.Classes, func(a, b Class) int { return strings.Compare(a.Label, b.Label) })
	near := func(a, b Class) bool {
		return a.Label == b.Label && a.Expected == b.Expected && math.Abs(a.Share-b.Share) < 0.03
	}
	if want := []Class{{"motor", 0, 1.0 / 3}, {"rent", 2.0 / 3, 1.0 / 3}}; r.Stale || !slices.EqualFunc(r.Classes, want, near) {
		t.Errorf("got %+v", r)
	}
}

func TestTheEndOfALongStreamIsSampledAndCopiesAreAGroup(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	model := trained(t, about(random, 100, "tax", "rent"))
	r := run(t, model, append(about(random, 4500, "tax", "rent"), slices.Repeat(about(random, 1, "quiz"), 1000)...))
	if !r.Stale || r.Documents != 10000 || len(r.Groups) != 1 || math.Abs(float64(r.Groups[0].Size)-1000) > 200 || len(r.Groups[0].Members) > sampleSize/5 {
		t.Errorf("got %+v", r)
	}
}

func TestStalenessNeedsALargeDifferenceAndNotOnlyASureOne(t *testing.T) {
	for _, c := range []struct {
		documents        int
		unfamiliar, mean float64
		stale            bool
	}{
		{1e6, 0.07, 1.8, false}, {1e6, 0.08, 1.8, true}, {100, 0.1, 1.8, false}, {100, 0.2, 1.8, true},
		{1e6, 0.03, 1.2, true}, {100, 0.03, 1.2, false}, {3, 1, -1, false},
	} {
		if got := (Result{Documents: c.documents, Unfamiliar: c.unfamiliar, Expected: 0.025}).causes(c.mean); (len(got) > 0) != c.stale {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
