package plan

import "github.com/doccls/doccls/internal/train/learner"

// A Search lists what held-out documents are to decide.
type Search struct {
	// Start leads until a round finds a better candidate.
	Start  Candidate
	Rounds []Round
	Budget Budget
	// Screen, if not 0, is how many of the documents hold the first round beforehand, with
	// the margin [ScreenMargin]. If Start wins there, the search is over.
	Screen int
}

// ScreenMargin is wide because a sample flatters the rivals of the usual recipe for
// much text: they gain up to so much on a tenth of a collection, and nothing on all of it.
const ScreenMargin = 0.07

// A Round puts a leader to the test.
type Round struct {
	// Rivals returns the candidates that compete, the leader among them, in order
	// of preference. The first whose loss is within the Margin of the least one wins.
	Rivals func(leader Candidate) []Candidate
	Margin float64
	// Repeats says that the round is held again for as long as the lead changes.
	Repeats bool
}

// A Budget says how hard a search tries.
type Budget struct {
	// Answers is how many held-out answers judge a candidate, if the data has them.
	Answers int
	// margin is the share of the loss that another kernel must gain. With few
	// answers, less than that comes and goes with the seed.
	margin float64
	// thorough adds rounds for every setting of the kernel, and for C.
	thorough bool
}

const (
	// UsualAnswers are enough to compare a few kernels.
	UsualAnswers = 1000
	// RowAnswers must do on kernel rows.
	RowAnswers  = 200
	mostAnswers = 20_000
	// levelGround is the share of the loss that counts as no change with C.
	levelGround = 0.001
)

func (r Recipe) budget(s Shape) Budget {
	b := Budget{Answers: UsualAnswers, margin: 0.02}
	switch {
	case r.Auto && s.Bytes >= hugeText:
		return Budget{Answers: min(s.Documents*2/5, mostAnswers), thorough: true}
	case r.Auto:
		return Budget{Answers: min(s.Documents, mostAnswers), thorough: true}
	case !r.Explicit():
		b.Answers = RowAnswers
	}
	if s.Regression { // no kernel can remove most of a squared error
		b.margin = 0.005
	}
	return b
}

// Search returns what there is to choose for data of a shape.
func (r Recipe) Search(s Shape) Search {
	rivals, further := r.rivals(s)
	search := Search{Start: rivals[0], Budget: r.budget(s)}
	thorough := search.Budget.thorough
	hold := func(rivals func(Candidate) []Candidate) {
		search.Rounds = append(search.Rounds, Round{Rivals: rivals, Margin: search.Budget.margin})
	}
	open := len(r.Cs) == 0 && r.Method().TakesC
	// The best C differs tenfold from one collection to the next where targets are
	// noisy: numbers, and several labels a document, which are often matters of opinion.
	var noisy []Round
	switch {
	case open && s.Regression:
		noisy = []Round{costs(true, 0.25, 0.5, 1, 2)}
	case open && s.Multi && r.Kernel == "" && r.Method() == learner.Default() && s.Documents >= leastToChoose:
		noisy = []Round{costs(false, 0.3, 1, 3, 10)}
	}
	search.Rounds = noisy

	// Fits on kernel rows cost too much to be spent on a choice that was not asked for.
	if r.Kernel == "" && (thorough || r.onWeights() && (s.Documents >= leastToChoose || s.Polymer != NoPolymer)) {
		// A rival takes the leader's C where that has been chosen. Vectors join the winner afterwards.
		like := func(leader, c Candidate) Candidate {
			if c.dense = 0; noisy != nil {
				c.C = leader.C
			}
			return c
		}
		if len(rivals) > 1 {
			hold(func(leader Candidate) (all []Candidate) {
				for _, c := range rivals {
					all = append(all, like(leader, c))
				}
				return all
			})
		}
		for _, c := range further {
			hold(func(leader Candidate) []Candidate {
				if leader.text != rivals[len(rivals)-1].text {
					return nil
				}
				return []Candidate{leader, like(leader, c)}
			})
		}
		if _, blended := search.Start.text.(blend); blended && thorough {
			for i := range refinements {
				hold(func(leader Candidate) []Candidate { return refined(leader, i) })
			}
		}
	}
	// No weight suits all vectors, so even few documents choose it. The choice of C makes that of a lone weight.
	if r.Kernel == "" && (thorough || r.onWeights()) && (r.Schema.Vector != "" || r.Embed != "") && (!s.Numeric || !s.Regression) {
		search.Rounds = append(search.Rounds, Round{Rivals: reweighted, Margin: search.Budget.margin, Repeats: true})
	}

	switch {
	case open && s.Regression && len(search.Rounds) > 1:
		search.Rounds = append(search.Rounds, noisy...)
	case open && !s.Regression && thorough && (r.Kernel != "" || s.Numeric):
		search.Rounds = append(search.Rounds, costs(false, 1./16, 1./4, 1, 4, 16, 64))
	case open && !s.Regression && thorough:
		search.Rounds = append(search.Rounds, costs(false, 1./4, 1./2, 1, 2, 4))
	}
	if !thorough && noisy == nil && r.Schema.Vector == "" && r.Embed == "" {
		search.Screen = s.screen()
	}
	return search
}

// screen returns the size of a sample that can speak for much text, or 0 if none
// is small enough to save time.
func (s Shape) screen() int {
	const least, ofEachClass = 2400, 100
	size := max(least, ofEachClass*s.Classes, s.Documents/10)
	if !s.plenty() || s.Regression || s.Lopsided || s.Polymer != NoPolymer || 4*size > s.Documents {
		return 0
	}
	return size
}

// costs returns the round that tries multiples of the leader's C. It prefers the
// smaller, so level ground is crossed downwards, where fits get cheaper. One that
// repeats can go any distance, as it must where C goes with the scale of the kernel.
func costs(repeats bool, factors ...float64) Round {
	return Round{Margin: levelGround, Repeats: repeats, Rivals: func(leader Candidate) (rivals []Candidate) {
		for _, factor := range factors {
			if c := round(leader.C*factor, 15); leastC <= c && c <= mostC {
				rivals = append(rivals, leader.WithC(c))
			}
		}
		return rivals
	}}
}

// refined returns the leader, and its rivals under one of the refinements.
func refined(leader Candidate, refinement int) []Candidate {
	rivals := []Candidate{leader}
	for _, value := range refinements[refinement].values {
		rival, b := leader, leader.text.(blend)
		refinements[refinement].set(&b, value)
		rival.text = b
		rivals = append(rivals, rival)
	}
	return rivals
}

// reweighted returns the leader's rivals in the weight of the vectors, from a quarter
// of its own upwards. The least comes first: too much of an encoder costs more than
// too little, and none at all is faster. Beyond the ends of the scale, one side stands alone.
func reweighted(leader Candidate) (rivals []Candidate) {
	for _, dense := range []float64{0, leastDense, 1, 4, mostDense} {
		if rival := leader; 4*max(dense, leastDense/4) >= leader.dense && (dense > 0 || leader.text != nil) {
			rival.dense = dense
			rivals = append(rivals, rival)
		}
	}
	if leader.dense == mostDense {
		rivals = append(rivals, Candidate{dense: mostDense, C: leader.C})
	}
	return rivals
}
