package feature_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/expr"
)

func TestATextReadInPartsHasTheSameFeatures(t *testing.T) {
	type key struct {
		table int
		hash  uint64
	}
	kernel, err := expr.Parse("chars(1..6) + words(1..2)")
	if err != nil {
		t.Fatal(err)
	}
	form, _ := expr.Explicit(kernel)
	text := strings.Join(testenv.Texts(1, 400, 2), " ")
	for _, text := range []string{text, strings.ReplaceAll(text, " ", "")} { // The second is one piece.
		read := func(most int) (features map[key]float32, visits int) {
			features, v := map[key]float32{}, feature.Vectorizer{Most: most}
			err := v.Read(t.Context(), &document.Document{Text: text}, expr.Tables(form.Leaves), func(table int, hashes []uint64, tf []float32) {
				if visits++; most > 0 && len(hashes) > most {
					t.Errorf("a part has %d features", len(hashes))
				}
				for i, h := range hashes {
					features[key{table, h}] += tf[i]
				}
			})
			if err != nil {
				t.Fatal(err)
			}
			return features, visits
		}
		whole, tables := read(0)
		if parts, visits := read(3000); !maps.Equal(parts, whole) || visits <= tables {
			t.Errorf("%d features in %d visits, and read whole %d in %d", len(parts), visits, len(whole), tables)
		}
	}
}
