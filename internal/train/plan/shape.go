package plan

import "math"

// A Shape is the little about training data that the default kernel depends on.
type Shape struct {
	Documents, Classes int
	// Bytes is the length of all the text.
	Bytes int64
	// Numeric says that there are numeric rows and no text.
	Numeric bool
	// Multi says that a document may have several labels.
	Multi bool
	// Lopsided says that one class has nine documents in ten, or more.
	Lopsided bool
	// Unspaced says that most of the text is Chinese or Japanese, whose words are single characters.
	Unspaced bool
	Polymer  Polymer
	// Regression says that the documents have numbers for labels.
	Regression bool
	// MeanSquare is the mean squared length of the numeric rows.
	MeanSquare float64
}

// The bounds of the default rule.
const (
	longText      = 500     // bytes in a mean document
	someText      = 1 << 20 // bytes in all
	muchText      = 4 << 20
	hugeText      = 8 << 20
	vastText      = 32 << 20
	fewExamples   = 30 // documents in a mean class
	manyExamples  = 250
	leastToChoose = 200 // documents
)

func (s Shape) long() bool   { return s.Bytes >= longText*int64(s.Documents) }
func (s Shape) few() bool    { return s.Documents < fewExamples*s.Classes }
func (s Shape) plenty() bool { return s.long() && s.Bytes >= muchText && !s.few() }

// abundance returns the factor by which the floors of phrases rise. With fixed
// floors, ever more of them would recur by chance, and time, memory and model
// would grow faster than the text. Small classes need their rare phrases.
func (s Shape) abundance() float64 {
	text, examples := float64(s.Bytes)/vastText, float64(s.Documents)/float64(manyExamples*max(1, s.Classes))
	return math.Sqrt(max(1, min(text, examples)))
}
