package experiment

import (
	"cmp"
	"slices"

	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/train/metrics"
)

// A standing gathers one candidate's outcomes.
type standing struct {
	Rank
	trials []outcome
	// merits adds up each document's [outcome.merit] over the seeds.
	merits []float64
}

// rank orders the candidates by the trials that had all their training
// documents, best first. Of equals, the one that was tried first wins.
func rank(outcomes []outcome, documents int, metric Metric) []Rank {
	var standings []*standing
	asked := make([]int, documents) // Every candidate is asked about the same ones.
	for _, o := range outcomes {
		if o.Share < 1 {
			continue
		}
		i := slices.IndexFunc(standings, func(s *standing) bool { return s.Candidate == o.Candidate })
		if i < 0 {
			i, standings = len(standings), append(standings, &standing{Rank: Rank{Candidate: o.Candidate}, merits: make([]float64, documents)})
		}
		s := standings[i]
		s.trials, s.Seconds = append(s.trials, o), s.Seconds+o.Seconds
		for k, doc := range o.held {
			s.merits[doc] += o.merit(k)
			if i == 0 {
				asked[doc]++
			}
		}
	}

	// A further seed asks about the same documents again, so it must not narrow
	// the interval as new documents would.
	distinct := len(slices.DeleteFunc(asked, func(n int) bool { return n == 0 }))
	for _, s := range standings {
		s.Scores, s.Spread, s.Seconds = summary(s.trials), spread(s.trials, metric), s.Seconds/float64(len(s.trials))
		s.Documents = distinct
		if !metric.ofValues() {
			s.Interval = metrics.Wilson(s.Accuracy, distinct)
		}
	}
	slices.SortStableFunc(standings, func(a, b *standing) int { return cmp.Compare(metric.merit(b.Scores), metric.merit(a.Scores)) })

	ps := make([]float64, len(standings))
	for i, s := range standings {
		for doc, merit := range s.merits {
			if winner := standings[0].merits[doc]; merit > winner {
				s.Better++
			} else if merit < winner {
				s.Worse++
			}
		}
		ps[i] = evaluate.SignTest(s.Better, s.Worse)
	}
	holm(ps[1:])
	ranking := make([]Rank, len(standings))
	for i, s := range standings {
		ranking[i] = s.Rank
		ranking[i].P = ps[i]
	}
	return ranking
}

// holm corrects p-values for their number, by Holm's step-down method.
func holm(ps []float64) {
	order := upTo(len(ps))
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(ps[i], ps[j]) })
	floor := 0.0
	for k, i := range order {
		floor = max(floor, min(1, float64(len(ps)-k)*ps[i]))
		ps[i] = floor
	}
}

func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
