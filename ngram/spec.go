package ngram

import (
	"errors"
	"fmt"

	"github.com/doccls/doccls/tokenize"
)

// A Unit is what an n-gram is a run of.
type Unit uint8

// The units, as package tokenize cuts them.
const (
	Words Unit = iota
	Chars
)

// MaxOrder is the greatest length of an n-gram.
const MaxOrder = 64

// A Spec selects the n-grams of Min to Max units, with no padding at the ends
// of the text.
type Spec struct {
	Unit     Unit
	Min, Max int
	// Punct counts punctuation marks as words.
	Punct bool
	// InWord keeps character n-grams inside words, each with a space added at
	// both ends.
	InWord bool
	// Rules say how text is folded. Kernel expressions use [tokenize.Rules3].
	Rules tokenize.Rules
	// Case keeps capital letters apart from small ones.
	Case bool
	// Revcomp reads characters as DNA, with u as t, and also counts the n-grams
	// of the reverse complement.
	Revcomp bool
}

// Check returns an error if the spec selects nothing or contradicts itself.
// Such a spec finds no n-gram in any text.
func (s Spec) Check() error {
	switch {
	case s.Unit > Chars:
		return fmt.Errorf("unknown unit %d", s.Unit)
	case s.Rules.WithCase(false) > tokenize.Rules3:
		return fmt.Errorf("unknown version %d of the text rules", int(s.Rules)+1)
	case s.Min < 1 || s.Max < s.Min || s.Max > MaxOrder:
		return fmt.Errorf("n-gram lengths %d..%d must ascend and lie in 1..%d", s.Min, s.Max, MaxOrder)
	case s.InWord && s.Unit == Words:
		return errors.New("inword applies to chars, not to words")
	case s.Revcomp && (s.Unit == Words || s.InWord):
		return errors.New("revcomp applies to chars without inword")
	case s.Punct && s.Unit == Chars && !s.InWord:
		return errors.New("chars always keeps punctuation; punct applies to it only with inword=true")
	}
	return nil
}
