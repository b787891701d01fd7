package answers

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

var (
	formats = []output.Format{output.FormatTable, output.FormatCSV, output.FormatJSON}
	info    = classifier.Info{Labels: []string{"spam", "新闻"}}
	plain   = classifier.Decision{ID: "mail/0001.txt", Answer: classifier.Answer{Label: "spam", Confidence: 0.9876543210987}}
)

func TestRowsInEachFormat(t *testing.T) {
	top := []classifier.Candidate{{Label: "新闻", Confidence: 0.75, Score: 1}, {Label: "spam", Confidence: 0.25, Score: -1}}
	results := []classifier.Decision{
		{ID: "=a", Answer: classifier.Answer{Label: "新闻", Confidence: 0.75}, Top: top},
		{ID: "b\n", Answer: classifier.Answer{Reason: classifier.Unreadable}, Err: errors.New("an image"), Top: top[:0]},
	}
	for format, want := range map[output.Format]string{
		output.FormatTable: `label          confidence  next best     id
新闻                75.0%  spam 25.0%    =a
(unreadable)                             b\n
`,
		output.FormatCSV: `id,label,confidence,reason,label_1,confidence_1,label_2,confidence_2
'=a,新闻,0.75,,新闻,0.75,spam,0.25
"b
",,,unreadable,,,,
`,
		output.FormatJSON: `{"id":"=a","label":"新闻","confidence":0.75,"top":[{"label":"新闻","confidence":0.75,"score":1},{"label":"spam","confidence":0.25,"score":-1}]}
{"id":"b\n","label":null,"confidence":0,"reason":"unreadable","error":"an image","top":[]}
`,
	} {
		var got strings.Builder
		w, _ := NewWriter(render.Screen{W: &got, Format: format}, info, Columns{Top: 9})
		if err := errors.Join(w.Write(&results[0]), w.Write(&results[1]), w.Close()); err != nil || got.String() != want {
			t.Errorf("%s: %v; got\n%swant\n%s", format, err, &got, want)
		}
	}
}

func TestAnEndlessStreamAllocatesNothing(t *testing.T) {
	for _, format := range formats {
		w, _ := NewWriter(render.Screen{W: io.Discard, Format: format}, info, Columns{})
		allocations := testing.AllocsPerRun(1, func() {
			for range 20_000 {
				_ = w.Write(&plain)
			}
		})
		if allocations > 0 {
			t.Errorf("%s: %v allocations", format, allocations)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, format := range formats {
		b.Run(string(format), func(b *testing.B) {
			w, _ := NewWriter(render.Screen{W: io.Discard, Format: format}, info, Columns{})
			for b.Loop() {
				_ = w.Write(&plain)
			}
		})
	}
}
