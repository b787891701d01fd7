package model

// Familiarity tells documents that are unlike the held-out ones. Probabilities
// cannot, since they only compare the classes with each other. Two signs can: no
// machine claims the document, and the model has met little of it.
type Familiarity struct {
	// ScoreWeight and KnownWeight weigh the best score and [Reading.Known].
	ScoreWeight, KnownWeight float64
	// Floors has, for each class, the least sum of the two for a familiar document
	// whose best score is that class's. A regression has one.
	Floors []float64
	// Expected is the share of ordinary documents that are unfamiliar or give no evidence.
	Expected float64
}

// Of returns how far above its floor a document lies, in standard deviations of
// the held-out ones. It is negative for an unfamiliar one. score is the best, and class its class.
func (f *Familiarity) Of(class int, score, known float64) float64 {
	return float64(f.ScoreWeight*score) + float64(f.KnownWeight*known) - f.Floors[class]
}

// Ceiling returns the greatest confidence that a document of some familiarity may get.
// Below the floor, it is more likely than not that no class is right.
func Ceiling(familiarity float64) float64 {
	if familiarity >= 0 {
		return 1
	}
	return 0.49 / (1 - familiarity/2)
}
