package plan

// A Candidate is a kernel and a C that the default may choose.
type Candidate struct {
	Kernel string
	C      float64
	// Follows marks a costly step further the way of the candidate before it.
	// It is tried only if that one is in the lead.
	Follows bool
}

// Candidates returns the defaults for data of a shape. Held-out documents choose
// among them; where they cannot, the first is taken.
func Candidates(s Shape) []Candidate {
	if s.Numeric {
		return []Candidate{{Kernel: "linear", C: 1}}
	}
	if s.Polymer != NoPolymer {
		return sequenceCandidates(s, false)
	}
	var candidates []Candidate
	for _, b := range Blends(s) {
		candidates = append(candidates, Candidate{b.String(), b.c, b.follows})
	}
	return candidates
}

// Rivals returns a plan for each candidate that the recipe leaves open, the one
// that [Recipe.Resolve] gives first. There is only that one for a learner on
// kernel rows, whose fits cost too much to be spent on a choice.
func (r Recipe) Rivals(shape Shape) ([]Plan, error) {
	candidates := r.candidates(shape)
	if !r.onWeights() {
		candidates = candidates[:1]
	}
	plans := make([]Plan, len(candidates))
	for i, c := range candidates {
		p, err := r.resolve(c)
		if err != nil {
			return nil, err
		}
		plans[i] = p
	}
	return plans, nil
}

func (r Recipe) candidates(shape Shape) []Candidate {
	if r.Kernel != "" {
		return []Candidate{{Kernel: r.Kernel, C: 1}}
	}
	candidates := Candidates(shape)
	if r.Auto && shape.Polymer != NoPolymer {
		candidates = sequenceCandidates(shape, true)
	}
	for i := 0; i < len(candidates) && !shape.Numeric; i++ {
		candidates[i].Kernel = r.OverFields(candidates[i].Kernel)
	}
	if r.Schema.Vector != "" {
		return withVector(candidates[0], shape)
	}
	return candidates
}
