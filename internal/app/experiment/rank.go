package experiment

import (
	"cmp"
	"slices"

	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/app/report"
)

// A standing gathers one candidate's outcomes.
type standing struct {
	Rank
	trials []outcome
	// right counts, for each document, the seeds under which it was answered rightly.
	right []int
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
			i, standings = len(standings), append(standings, &standing{Rank: Rank{Candidate: o.Candidate}, right: make([]int, documents)})
		}
		s := standings[i]
		s.trials, s.Seconds = append(s.trials, o), s.Seconds+o.Seconds
		for k, doc := range o.held {
			if o.Right[k] == '1' {
				s.right[doc]++
			}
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
		s.Documents, s.Interval = distinct, report.Wilson(s.Accuracy, distinct)
	}
	slices.SortStableFunc(standings, func(a, b *standing) int { return cmp.Compare(metric.Of(b.Scores), metric.Of(a.Scores)) })

	ps := make([]float64, len(standings))
	for i, s := range standings {
		for doc, right := range s.right {
			if winner := standings[0].right[doc]; right > winner {
				s.Better++
			} else if right < winner {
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
