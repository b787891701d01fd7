package explain

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/base/output"
)

// A Mark is the stretch text[Start:End], and what it adds to a score.
type Mark struct {
	Start, End int
	Value      float64
}

// Words returns the n words of a field that weigh most, in the order of the text.
// N-grams overlap, and a run of characters is only part of a word, so each
// contribution is shared out evenly over the words that it touches. A word
// under a fifth as heavy as the heaviest is left out.
func (l Layout) Words(field string, n int) []Mark {
	f := l.fields[field]
	if f == nil {
		return nil
	}
	values := make([]float64, len(f.words))
	for _, c := range l.contributions {
		if c.Field != field {
			continue
		}
		for _, span := range c.Spans {
			from, to := f.touching(span)
			for i := from; i < to; i++ {
				values[i] += c.Value / float64(len(c.Spans)*(to-from))
			}
		}
	}
	heaviest := 0.0
	for _, value := range values {
		heaviest = max(heaviest, math.Abs(value))
	}
	var words []Mark
	for i, value := range values {
		if 5*math.Abs(value) > heaviest {
			words = append(words, Mark{f.words[i].Start, f.words[i].End, value})
		}
	}
	slices.SortStableFunc(words, func(a, b Mark) int { return cmp.Compare(math.Abs(b.Value), math.Abs(a.Value)) })
	words = words[:min(n, len(words))]
	slices.SortFunc(words, func(a, b Mark) int { return cmp.Compare(a.Start, b.Start) })
	return words
}

// A Style is what goes before and after a mark that counts for, and one against.
type Style struct{ For, Against [2]string }

// The styles.
var (
	Brackets = Style{For: [2]string{"[+", "+]"}, Against: [2]string{"[-", "-]"}}
	// Colour is for terminals. It differs in more than hue.
	Colour = Style{For: [2]string{"\x1b[1;32m", "\x1b[0m"}, Against: [2]string{"\x1b[4;31m", "\x1b[0m"}}
)

// Render returns text with its marks, safe to print. Unless reach is 0, only
// about so many bytes are kept on either side of a mark.
func (s Style) Render(text string, marks []Mark, reach int) string {
	var out strings.Builder
	at := 0
	for i := 0; i < len(marks); i++ {
		m := marks[i]
		// Neighbours that agree make one mark.
		for i+1 < len(marks) && marks[i+1].Value*m.Value > 0 && strings.Trim(text[m.End:max(m.End, marks[i+1].Start)], " ") == "" {
			i++
			m.End = marks[i].End
		}
		m.Start = max(m.Start, at) // One character may fold to several words.
		ends := s.For
		if m.Value < 0 {
			ends = s.Against
		}
		out.WriteString(printable(shorten(text[at:m.Start], reach, at > 0, true)))
		out.WriteString(ends[0] + printable(text[m.Start:m.End]) + ends[1])
		at = m.End
	}
	out.WriteString(printable(shorten(text[at:], reach, true, false)))
	return strings.TrimSpace(out.String())
}

func printable(s string) string { return output.Lines(strings.ReplaceAll(s, "\r\n", "\n")) }

// shorten keeps about reach bytes of gap's head, its tail, or both.
func shorten(gap string, reach int, head, tail bool) string {
	if reach == 0 || len(gap) <= 3*reach {
		return gap
	}
	short := " … "
	if head {
		kept := gap[:reach]
		if i := strings.LastIndexAny(kept, " \n"); i >= 0 {
			kept = kept[:i]
		}
		short = strings.ToValidUTF8(kept, "") + short
	}
	if tail {
		kept := gap[len(gap)-reach:]
		short += strings.ToValidUTF8(kept[strings.IndexAny(kept, " \n")+1:], "")
	}
	return short
}
