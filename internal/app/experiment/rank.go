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
	trials int
	// right counts, for each document, the seeds under which it was answered rightly.
	right []int
}

// rank orders the candidates by the trials that had all their training
// documents, best first. Of equals, the one that was tried first wins.
func rank(outcomes []outcome, documents int, metric string) []Rank {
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
		s.trials++
		s.MacroF1, s.MicroF1, s.ECE, s.Seconds = s.MacroF1+o.MacroF1, s.MicroF1+o.MicroF1, s.ECE+o.ECE, s.Seconds+o.Seconds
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
	answers := sum(asked)
	distinct := len(slices.DeleteFunc(asked, func(n int) bool { return n == 0 }))
	for _, s := range standings {
		n := float64(s.trials)
		s.MacroF1, s.MicroF1, s.ECE, s.Seconds = s.MacroF1/n, s.MicroF1/n, s.ECE/n, s.Seconds/n
		s.Accuracy = float64(sum(s.right)) / float64(answers)
		s.Documents, s.Interval = distinct, report.Wilson(s.Accuracy, distinct)
	}
	slices.SortStableFunc(standings, func(a, b *standing) int {
		if metric == "macro_f1" {
			return cmp.Compare(b.MacroF1, a.MacroF1)
		}
		return cmp.Compare(b.Accuracy, a.Accuracy)
	})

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

func sum(counts []int) int {
	total := 0
	for _, n := range counts {
		total += n
	}
	return total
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
