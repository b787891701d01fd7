package check

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/ngram"
	"github.com/doccls/doccls/sparsekernel"
)

// A Group is a set of similar documents that are much less familiar than the rest.
type Group struct {
	// Size is an estimate, where there were more documents than the sample holds.
	Size int `json:"size"`
	// Words are those that tell it from the other documents, the best first.
	Words []string `json:"words"`
	// IDs are those of its three most typical documents, and Excerpts their starts.
	IDs      []string `json:"ids"`
	Excerpts []string `json:"excerpts"`
	// Label is the one that most of it is given, if there is one.
	Label string `json:"label,omitempty"`
	// New says that it is large and odd enough to make the model stale.
	New bool `json:"new"`
	// Members are the ids of all its documents in the sample.
	Members []string `json:"members"`
}

// findGroups looks in a sample of so many documents.
func findGroups(ctx context.Context, sample []member, documents, threads int) ([]Group, error) {
	groups, docs := []Group{}, make([]corpora.Document, len(sample))
	for i, m := range sample {
		docs[i] = m.Document
	}
	likeness, words := kernelFor(docs)
	opts := sparsekernel.Options{Threads: threads}
	parsed, err := sparsekernel.Parse(likeness)
	if err != nil {
		return nil, err
	}
	kernel, err := parsed.Fit(ctx, docs, opts)
	if err != nil {
		return nil, err
	}
	gram, err := sparsekernel.Gram(ctx, kernel, docs, opts)
	if err != nil {
		return nil, err
	}
	// The bar lies above the evidence that ordinary documents gave, in samples of 50 to 1,500.
	n := float64(len(sample))
	bar := 5 + n/50
	for _, c := range clusters(gram, sample) {
		if c.evidence < bar/2 {
			break
		}
		share := float64(len(c.members)) / n
		g := describe(sample, c.members)
		g.Size, g.Words, g.New = int(math.Round(share*float64(documents))), tellingWords(docs, c.members, words), c.evidence >= bar && share >= 0.05
		groups = append(groups, g)
	}
	return groups, nil
}

// kernelFor returns the kernel that says which documents are alike, and the n-grams that
// describe them. It is not the model's, which gives no weight to what is new.
func kernelFor(docs []corpora.Document) (string, ngram.Spec) {
	const weights, shortText = "tf=log, idf=1, min_df=2", 500
	var census plan.Census
	for i := range docs {
		census.Add(&docs[i])
	}
	words := ngram.Spec{Unit: ngram.Words, Min: 1, Max: 1, Rules: expr.TextRules}
	switch shape := census.Shape(); {
	case shape.Bytes == 0:
		return "norm(linear)", words
	case shape.Unspaced:
		words.Min, words.Max = 2, 2
		return "norm(words(1..2, " + weights + "))", words
	case shape.Bytes < shortText*int64(shape.Documents):
		return "norm(words(1, " + weights + ")) + norm(chars(3..5, inword=true, " + weights + "))", words
	}
	return "norm(words(1, " + weights + "))", words
}

func describe(sample []member, members []int) (g Group) {
	given := map[string]int{}
	for at, i := range members {
		m := sample[i]
		if g.Members = append(g.Members, m.ID); at < 3 {
			g.IDs, g.Excerpts = append(g.IDs, m.ID), append(g.Excerpts, output.Excerpt(m.Text, 200))
		}
		if given[m.Label]++; 2*given[m.Label] > len(members) {
			g.Label = m.Label
		}
	}
	return g
}

// tellingWords ranks words by p ln(p/q), where p is the share of the members that
// hold one, and q that of the other documents.
func tellingWords(docs []corpora.Document, members []int, spec ngram.Spec) []string {
	const most = 8
	inside, all, spelling := map[uint64]float64{}, map[uint64]float64{}, map[uint64]string{}
	for _, i := range members {
		for _, hash := range spec.Count(docs[i].Text).Hashes {
			inside[hash]++
		}
		for gram := range spec.Grams(docs[i].Text) {
			spelling[gram.Hash] = cmp.Or(spelling[gram.Hash], docs[i].Text[gram.Start:gram.End])
		}
	}
	for i := range docs {
		for _, hash := range spec.Count(docs[i].Text).Hashes {
			all[hash]++
		}
	}
	scores := map[string]float64{}
	for hash, count := range inside {
		p, q := count/float64(len(members)), (all[hash]-count+1)/float64(len(docs)-len(members)+2)
		if count > 1 && p > 3*q {
			word := strings.ToLower(spelling[hash])
			scores[word] = max(scores[word], p*math.Log(p/q))
		}
	}
	words := slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	return append([]string{}, words[:min(most, len(words))]...)
}
