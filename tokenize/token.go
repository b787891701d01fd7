package tokenize

import (
	"iter"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A Token is a word or a character.
type Token struct {
	// Text is the token after folding.
	Text string
	// Start and End are byte offsets in the text as it was given. Tokens that
	// come from one written character, as "f" and "i" do from "ﬁ", share them.
	Start, End int
}

var scanners = sync.Pool{New: func() any { return new(Scanner) }}

// Words returns the words of text, and its punctuation marks too if punct is set.
func Words(text string, punct bool) iter.Seq[Token] { return Rules1.Words(text, punct) }

// Words is the function [Words] under these rules.
func (rules Rules) Words(text string, punct bool) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		s := scanners.Get().(*Scanner)
		defer scanners.Put(s)
		s.Rules = rules
		buffer, spans := s.Scan(text, punct)
		folded, from := string(buffer), newOrigin(text, rules)
		for _, span := range spans {
			start, end := from.span(span.Start, span.End)
			if !yield(Token{folded[span.Start:span.End], start, end}) {
				return
			}
		}
	}
}

// Chars returns the code points of the folded text, with each run of white
// space as one space.
func Chars(text string) iter.Seq[Token] { return Rules1.Chars(text) }

// Chars is the function [Chars] under these rules.
func (rules Rules) Chars(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		folded, from := rules.Fold(text), newOrigin(text, rules)
		for at := 0; at < len(folded); {
			r, size := utf8.DecodeRuneInString(folded[at:])
			token, next := Token{Text: folded[at : at+size]}, at+size
			for unicode.IsSpace(r) {
				token.Text = " "
				r, size = utf8.DecodeRuneInString(folded[next:])
				if unicode.IsSpace(r) {
					next += size
				}
			}
			token.Start, token.End = from.span(at, next)
			if !yield(token) {
				return
			}
			at = next
		}
	}
}
