package ngram

import "github.com/doccls/doccls/internal/feature/grams"

// Count returns how often each n-gram occurs in text.
func (s Spec) Count(text string) Vector {
	if s.Check() != nil {
		return Vector{}
	}
	hashes, counts := grams.Sorted(s.source(), text, s.Min, s.Max, nil)
	return Vector{Hashes: hashes, Values: counts}
}

func (s Spec) source() grams.Source {
	return grams.Source{Chars: s.Unit == Chars, InWord: s.InWord, Punct: s.Punct, Revcomp: s.Revcomp, Rules: s.Rules.WithCase(s.Case)}
}
