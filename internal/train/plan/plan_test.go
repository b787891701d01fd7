package plan

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/expr"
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
		{Shape{Documents: 10_000, Classes: 70, Bytes: 1e6}, "chars(2..5", "tf=log"},
		{Shape{Documents: 100, Classes: 20, Bytes: 2e5}, "tf=log", "min_df=2"},
		{shapeOf("今天天气很好", "股市 GDP 上涨"), "words(2", "chars"},
		{Shape{Documents: 100, Classes: 2, Numeric: true}, "linear", "words"},
	} {
		source := Candidates(c.shape)[0].Kernel
		if _, err := expr.Parse(source); err != nil || !strings.Contains(source, c.has) || strings.Contains(source, c.lacks) {
			t.Errorf("%+v: got %s, %v", c.shape, source, err)
		}
	}
}
