package classifier_test

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/doccls/doccls/classifier"
)

const curly, straight = "can’t pass\u200bword", "can't password"

// The confidences are those that the release which wrote each file gave.
func TestAModelKeepsTheTextRulesThatItWasTrainedWith(t *testing.T) {
	for name, want := range map[string][2]float64{
		"rules1/weights.model": {0.6517760611505198, 0.6444882341636632},
		"rules1/support.model": {0.6500746853547145, 0.638467520863312},
		"rules2/weights.model": {0.5117787630318746, 0.5117787630318746},
		"rules2/support.model": {0.5041447153091762, 0.5041447153091762},
		"rules3/weights.model": {0.7746478450770575, 0.7746478450770575},
	} {
		m, err := classifier.LoadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		for i, text := range []string{curly, straight} {
			if got := m.Classify(text); math.Abs(got.Confidence-want[i]) > 1e-6 {
				t.Errorf("%s, %q: got %+v, want confidence %v", name, text, got, want[i])
			}
		}
	}
}

func TestEveryKindOfNewModelIgnoresInvisibleSpelling(t *testing.T) {
	for _, k := range kinds {
		docs := synthetic(1, 2*k.classes+6, k.classes, k.multi)
		docs[0].Text += " " + straight
		m := mustTrain(t, docs, k.opts)
		for _, text := range []string{curly, "ᴄᴀɴ'ᴛ ᴘᴀssᴡᴏʀᴅ"} {
			if got, want := m.Classify(text), m.Classify(straight); got.Confidence != want.Confidence || want.Confidence == 0 {
				t.Errorf("%s: got %+v, want %+v", k.name, got, want)
			}
		}
	}
}
