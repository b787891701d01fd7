package plan

import (
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/internal/kernel/expr"
)

func TestPolymersAreToldByTheirLetters(t *testing.T) {
	for _, c := range []struct {
		texts string
		want  Polymer
	}{
		{"ACGTNNacgt,GGCTAGCTAR,ggcatgcatt", Nucleic},
		{"ACGUACGU,GGCUAGCU", Nucleic},
		{"SIINFEKLV,GILGFVFTL,NLVPMVATV", Protein},
		{"cat,tag,act", NoPolymer},
		{"Schmidt,Anderson,Martinez,Williams", NoPolymer},
		{"it is a fine day,he said she will", NoPolymer},
	} {
		if got := shapeOf(slices.Repeat(strings.Split(c.texts, ","), 10)...).Polymer; got != c.want {
			t.Errorf("%s: got %v, want %v", c.texts, got, c.want)
		}
	}
}

func TestSequenceCandidatesFitTheSequencesAndTheirNumber(t *testing.T) {
	for _, polymer := range []Polymer{Nucleic, Protein} {
		for _, size := range [][2]int{{10, 6}, {5000, 9}, {2000, 100}, {50_000, 300}, {1000, 30_000}, {10_000_000, 150}} {
			shape := Shape{Documents: size[0], Classes: 2, Bytes: int64(size[0]) * int64(size[1]), Polymer: polymer}
			rivals, _ := Recipe{Auto: true}.rivals(shape)
			var entries int64
			for _, c := range rivals {
				p, err := Recipe{}.Plan(c, shape)
				if err != nil || p.Form == nil || p.Form.Leaves[0].(expr.Grams).Spec.Max > size[1]/2 {
					t.Fatalf("%+v: %v has no explicit map, or too long a window", shape, p.Kernel)
				}
				for _, table := range expr.Tables(p.Form.Leaves) {
					entries += shape.Bytes * int64(max(1, len(table.Masks)))
				}
			}
			if len(rivals) > 1 && entries > entriesOfAll {
				t.Errorf("%+v: %d rivals have %d entries", shape, len(rivals), entries)
			}
		}
	}
}
