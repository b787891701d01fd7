package plan

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora"
)

func censusOf(texts ...string) *Census {
	c := new(Census)
	for _, text := range texts {
		c.Add(&corpora.Document{Text: text, Labels: []string{fmt.Sprint(len(text) % 3)}, Fields: []corpora.Field{{Name: text[:1], Text: text}}})
	}
	return c
}

func shapeOf(texts ...string) Shape { return censusOf(texts...).Shape() }

func TestCensusOfPartsIsTheCensusOfTheWhole(t *testing.T) {
	texts := []string{"one", "今天天气很好", "three words here", "股市 GDP 上涨", "five"}
	for cut := range texts {
		merged := censusOf(texts[:cut]...)
		merged.Merge(censusOf(texts[cut:]...))
		if want := censusOf(texts...); !reflect.DeepEqual(merged, want) {
			t.Errorf("cut at %d: got %+v, want %+v", cut, merged, want)
		}
	}
}

func TestDefaultRuleFollowsTheShapeOfTheData(t *testing.T) {
	for _, c := range []struct {
		shape      Shape
		has, lacks string
	}{
		{Shape{Documents: 20_000, Classes: 2, Bytes: 30e6}, "words(1..3", "chars"},
		{Shape{Documents: 10_000, Classes: 20, Bytes: 20e6}, "0.25*words(3", "chars"},
		{Shape{Documents: 500_000, Classes: 20, Bytes: 512 << 20}, "min_df=12", "min_df=3"},
		{Shape{Documents: 500_000, Classes: 5000, Bytes: 512 << 20}, "min_df=3", "min_df=12"},
		{Shape{Documents: 10_000, Classes: 70, Bytes: 1e6}, "chars(2..5", "weight=tfidf"},
		{Shape{Documents: 100, Classes: 20, Bytes: 2e5}, "weight=tfidf", "min_df=2"},
		{shapeOf("今天天气很好", "股市 GDP 上涨"), "words(2", "chars"},
		{Shape{Documents: 100, Classes: 2, Numeric: true}, "linear", "words"},
	} {
		p, err := Recipe{}.Resolve(c.shape)
		if source := fmt.Sprint(p.Kernel); err != nil || !strings.Contains(source, c.has) || strings.Contains(source, c.lacks) {
			t.Errorf("%+v: got %s, %v", c.shape, source, err)
		}
	}
}

func TestOnlyAPlainChoiceOnMuchTextIsScreened(t *testing.T) {
	much := Shape{Documents: 50_000, Classes: 2, Bytes: 50 << 20}
	with := func(change func(*Shape)) Shape {
		s := much
		change(&s)
		return s
	}
	for i, c := range []struct {
		recipe Recipe
		shape  Shape
		screen int
	}{
		{Recipe{}, much, 5000},
		{Recipe{}, with(func(s *Shape) { s.Documents = 10_000 }), 2400},
		{Recipe{}, with(func(s *Shape) { s.Classes = 100 }), 10_000},
		{Recipe{}, with(func(s *Shape) { s.Documents = 9000 }), 0},
		{Recipe{}, with(func(s *Shape) { s.Lopsided = true }), 0},
		{Recipe{}, with(func(s *Shape) { s.Multi = true }), 0},
		{Recipe{Auto: true}, much, 0},
		{Recipe{Embed: "minilm"}, much, 0},
	} {
		if got := c.recipe.Search(c.shape).Screen; got != c.screen {
			t.Errorf("case %d: a sample of %d, want %d", i, got, c.screen)
		}
	}
}
