package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/dev/thesaurus"
)

func labelled(lines ...string) []corpora.Document {
	var docs []corpora.Document
	for _, line := range lines {
		label, text, _ := strings.Cut(line, ": ")
		docs = append(docs, corpora.Document{ID: line, Text: text, Labels: []string{label}})
	}
	return docs
}

// study also checks that the page can be written, with no number that is none.
func study(t *testing.T, kernel string, test []corpora.Document) *report.Study {
	t.Helper()
	train := labelled("fruit: red apple", "fruit: green apple", "fruit: sweet apple", "vehicle: red truck", "vehicle: fast truck", "vehicle: old truck")
	model, err := classifier.Train(t.Context(), corpora.Slice(train), classifier.Options{Kernel: kernel})
	if err != nil {
		t.Fatal(err)
	}
	s, err := report.NewStudy(t.Context(), model, test, classifier.EvaluateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := (report.Page{Sections: []report.Section{{Study: s}}}).Write(&page); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(page.String(), "NaN") || strings.Contains(page.String(), "Inf") {
		t.Errorf("%s: the page has a number that is not finite", kernel)
	}
	return s
}

func TestEveryKindOfKernelGetsAMapAndStrongestNGrams(t *testing.T) {
	test := labelled("fruit: apple one", "fruit: apple two", "fruit: apple six", "fruit: apple ten",
		"vehicle: truck up", "vehicle: truck by", "vehicle: truck in", "vehicle: truck on")
	for _, kernel := range []string{"", "words(1)", "gaussian(norm(words(1)), sigma=1)", "norm(words(1, contrast=1))^2", "norm(subsequence(3, decay=0.5))"} {
		s := study(t, kernel, test)
		if len(s.Map.Points) < 4 {
			t.Fatalf("%s: %d points; %q", kernel, len(s.Map.Points), s.Notes)
		}
		first := s.Map.Points[0]
		for _, p := range s.Map.Points {
			if (p.X > 0 == (first.X > 0)) != (p.Truth == first.Truth) {
				t.Errorf("%s: the first component does not part the classes: %+v", kernel, s.Map.Points)
			}
		}
		if !slices.Contains(s.Classes[0].Grams, "apple") || !slices.Contains(s.Classes[1].Grams, "truck") {
			t.Errorf("%s: %+v", kernel, s.Classes)
		}
	}
}

func TestAnEncodersShareStandsApartFromTheWords(t *testing.T) {
	encoded := thesaurus.Use(t, "sum")
	s := study(t, `norm(words(1)) + embed("thesaurus")`, labelled("fruit: apple", "fruit: red apple", "vehicle: truck", "vehicle: old truck"))
	var page strings.Builder
	if err := (report.Page{Sections: []report.Section{{Study: s}}}).Write(&page); err != nil || len(s.Map.Points) != 4 {
		t.Fatal(err, s.Notes)
	}
	if n := encoded.Load(); n != 6+4 {
		t.Errorf("%d texts were encoded, for 6 to train on and 4 to test", n)
	}
	for _, c := range s.Classes {
		if c.Encoder <= 0 || c.Rest <= 0 || slices.Contains(c.Grams, "thesaurus") || !strings.Contains(page.String(), fmt.Sprintf("%.2f to its score", c.Encoder)) {
			t.Errorf("got %+v", c)
		}
	}
}

func TestHopelessTestDataStillGetsAPageThatSaysWhy(t *testing.T) {
	for _, kernel := range []string{"words(1)", "gaussian(words(1, idf=1), sigma=1)"} {
		for want, test := range map[string][]corpora.Document{
			"too few documents":          labelled("fruit: apple"),
			"one point":                  slices.Repeat(labelled("fruit: apple"), 9),
			"no evidence on 3 documents": labelled("fruit: ", "fruit: 水", "vehicle: "),
			"count as wrong: stone":      labelled("stone: apple", "stone: truck", "stone: red"),
		} {
			if notes := study(t, kernel, test).Notes; !strings.Contains(strings.Join(notes, "\n"), want) {
				t.Errorf("%s: notes %q, want %q", kernel, notes, want)
			}
		}
	}
}

func TestMistakesAreWrongAnswersMostConfidentFirst(t *testing.T) {
	s := study(t, "norm(words(1))", labelled("fruit: truck red green", "fruit: apple", "fruit: truck", "fruit: "))
	if m := s.Mistakes; len(m) != 2 || m[0].Excerpt != "truck" || m[0].Answer != "vehicle" || m[1].Excerpt != "truck red green" {
		t.Errorf("got %+v", m)
	}
}

func TestVerdictDoesNotFlatterAModelThatMissesARareClass(t *testing.T) {
	fruit := slices.Repeat(labelled("fruit: apple"), 98)
	for want, test := range map[string][]corpora.Document{
		"right on 98.0% of 100 test documents, which is no better than always answering their largest class (98.0%)": slices.Concat(
			fruit, labelled("vehicle: apple", "vehicle: apple")),
		`It finds no document of 1 class: "vehicle"`: slices.Concat(fruit, labelled("vehicle: apple")),
		"is not clearly better than":                 slices.Concat(fruit, labelled("vehicle: truck")),
		"is clearly better than":                     slices.Concat(fruit, slices.Repeat(labelled("vehicle: truck"), 50)),
		"confidence is too high":                     slices.Repeat(labelled("vehicle: apple"), 50),
	} {
		if got := strings.Join(study(t, "norm(words(1))", test).Verdict(), " "); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
