package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/kernel/copies"
)

// A Report is an audit's findings by document id, as its JSON gives them. A
// check that was not made is null.
type Report struct {
	Documents  int           `json:"documents"`
	NoLabel    int           `json:"no_label,omitempty"` // rows that were left out
	Suspects   []suspectName `json:"suspects"`
	Duplicates []pair        `json:"duplicates"`
	Leaks      []pair        `json:"leaks"`
	// Data and Against count each side's documents that occur in the other.
	Data    *leaked `json:"data,omitempty"`
	Against *leaked `json:"against,omitempty"`
}

type suspectName struct {
	ID         string   `json:"id"`
	Labels     []string `json:"labels"`
	Suggested  string   `json:"suggested"`
	Confidence float64  `json:"confidence"`
	Given      float64  `json:"given_confidence"`
	key, text  string
}

type pair struct {
	ID         string  `json:"id"`
	Other      string  `json:"other"`
	Similarity float64 `json:"similarity"`
	Exact      bool    `json:"exact"`
	// Conflict says that both have labels, and not the same.
	Conflict            bool `json:"conflict"`
	labels, otherLabels []string
	key, otherKey       string
}

type leaked struct {
	Documents int `json:"documents"`
	Exact     int `json:"exact"`
	Near      int `json:"near"`
}

// NewReport names the copies that were found in data and other.
func NewReport(data, other []corpora.Document, c copies.Found) *Report {
	r := &Report{Documents: len(data), Duplicates: pairs(c.Duplicates, data, data)}
	if len(other) == 0 {
		return r
	}
	r.Data, r.Against = count(c.InOther, len(data)), count(c.InData, len(other))
	// Every leaked document of either side is in some pair, and no pair is there twice.
	leaks := slices.Clone(c.InOther)
	for _, leak := range c.InData {
		leak.Doc, leak.Of = leak.Of, leak.Doc
		leaks = append(leaks, leak)
	}
	slices.SortFunc(leaks, func(a, b copies.Copy) int { return cmp.Or(cmp.Compare(a.Doc, b.Doc), cmp.Compare(a.Of, b.Of)) })
	r.Leaks = pairs(slices.Compact(leaks), data, other)
	return r
}

func count(found []copies.Copy, documents int) *leaked {
	n := &leaked{Documents: documents}
	for _, c := range found {
		if c.Exact {
			n.Exact++
		} else {
			n.Near++
		}
	}
	return n
}

// pairs puts conflicts first, and then the most similar.
func pairs(found []copies.Copy, docs, originals []corpora.Document) []pair {
	named := make([]pair, len(found))
	for i, c := range found {
		d, o := docs[c.Doc], originals[c.Of]
		same := slices.Equal(slices.Sorted(slices.Values(d.Labels)), slices.Sorted(slices.Values(o.Labels)))
		named[i] = pair{d.ID, o.ID, c.Similarity, c.Exact, !same && len(d.Labels) > 0 && len(o.Labels) > 0, d.Labels, o.Labels, d.Key, o.Key}
	}
	slices.SortStableFunc(named, func(a, b pair) int {
		return cmp.Or(trueFirst(a.Conflict, b.Conflict), trueFirst(a.Exact, b.Exact), cmp.Compare(b.Similarity, a.Similarity))
	})
	return named
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// AddSuspects records that the labels were checked, with this result.
func (r *Report) AddSuspects(data []corpora.Document, suspects []Suspect) {
	r.Suspects = make([]suspectName, len(suspects))
	for i, s := range suspects {
		d := data[s.Doc]
		r.Suspects[i] = suspectName{d.ID, append([]string{}, d.Labels...), s.Suggested, s.Confidence, s.Given, d.Key, d.Text}
	}
}

// Print writes every finding, but in a table only the top few of each kind
// unless top is 0.
func (r *Report) Print(s render.Screen, top int) error {
	return render.Print(s, r, r.rows, func() string { return r.text(top) })
}

func (r *Report) rows() *output.Table {
	t := output.NewTable("finding", "id", "label", "other", "other_label", "score")
	for _, s := range r.Suspects {
		t.Add(output.Text("suspect"), output.Text(s.ID), joined(s.Labels), output.Cell{}, output.Text(s.Suggested), output.Float(s.Confidence, 3))
	}
	add := func(finding string, pairs []pair) {
		for _, p := range pairs {
			kind := "near_" + finding
			if p.Exact {
				kind = finding
			}
			t.Add(output.Text(kind), output.Text(p.ID), joined(p.labels), output.Text(p.Other), joined(p.otherLabels), output.Float(p.Similarity, 3))
		}
	}
	add("duplicate", r.Duplicates)
	add("leak", r.Leaks)
	return t
}

func joined(labels []string) output.Cell { return output.Text(strings.Join(labels, "|")) }

// text names documents by their keys, since whole ids would fill the line.
func (r *Report) text(top int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "Audited %s.\n", output.Count(r.Documents, "document"))
	section := func(heading string, n int, columns []string, row func(i int) []output.Cell) {
		fmt.Fprintf(&b, "\n%s\n", heading)
		t := output.NewTable(columns...)
		t.Indent = "  "
		for i := range min(n, cmp.Or(top, n)) {
			t.Add(row(i)...)
		}
		if n > 0 {
			b.WriteString(t.String())
		}
		if n > t.Len() {
			fmt.Fprintf(&b, "  and %s more; --top 0 shows all\n", output.Thousands(n-t.Len()))
		}
	}
	pairSection := func(heading, other string, pairs []pair) {
		section(heading, len(pairs), []string{"document", other, "match", "labels"}, func(i int) []output.Cell {
			p, match, labels := pairs[i], "exact", ""
			if !p.Exact {
				match = output.Share(p.Similarity)
			}
			if p.Conflict {
				labels = "differ: " + strings.Join(p.labels, "|") + ", " + strings.Join(p.otherLabels, "|")
			}
			return []output.Cell{output.Text(p.key), output.Text(p.otherKey), output.Text(match), output.Text(labels)}
		})
	}
	if r.Suspects != nil {
		heading := "Probably in the wrong class: " + output.Thousands(len(r.Suspects))
		section(heading, len(r.Suspects), []string{"document", "label", "suggested", "confidence", "text"}, func(i int) []output.Cell {
			s := r.Suspects[i]
			return []output.Cell{output.Text(s.key), joined(s.Labels), output.Text(s.Suggested), output.Percent(s.Confidence), output.Text(output.Excerpt(s.text, 40))}
		})
	}
	var duplicates leaked
	for _, p := range r.Duplicates {
		if p.Exact {
			duplicates.Exact++
		} else {
			duplicates.Near++
		}
	}
	pairSection("Duplicates: "+duplicates.String(), "same as", r.Duplicates)
	if r.Against != nil {
		pairSection(fmt.Sprintf("Leaks: %s among the other set's %s (%s in this one)",
			r.Against, output.Count(r.Against.Documents, "document"), r.Data), "in the other set", r.Leaks)
	}
	return b.String()
}

func (n *leaked) String() string {
	return fmt.Sprintf("%s exact and %s near", output.Thousands(n.Exact), output.Thousands(n.Near))
}
