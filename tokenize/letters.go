package tokenize

import (
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/segment"
	"golang.org/x/text/unicode/norm"
)

// An alphabet tells the simple letters: those of two bytes that fold to one other
// such, whatever stands before them, and join words as a to z do. Most of Latin,
// Greek, Cyrillic and Arabic is simple. It holds what each folds to, or notSimple,
// or 0 for one that it has not been asked about.
type alphabet [0x800]atomic.Int32

const notSimple = -1

// alphabets are by version of the rules, and by whether they keep case.
var alphabets [Rules3 + 1][2]alphabet

func (rules Rules) alphabet() *alphabet {
	return &alphabets[min(rules&^keepCase, Rules3)][rules/keepCase]
}

// startsSimply reports whether a text starts with a simple letter.
func (rules Rules) startsSimply(text string) bool {
	if len(text) < 2 || text[0] < 0xc2 || text[0] > 0xdf || text[1]&0xc0 != 0x80 {
		return false
	}
	r := pair(text[0], text[1])
	known := &rules.alphabet()[r]
	if known.Load() == 0 {
		known.Store(rules.foldSimply(r))
	}
	return known.Load() != notSimple
}

func pair(first, second byte) rune { return rune(first&0x1f)<<6 | rune(second&0x3f) }

func (rules Rules) foldSimply(r rune) rune {
	folded := rules.Fold(string(r))
	letter, size := utf8.DecodeRuneInString(folded)
	if len(folded) != 2 || size != 2 || !unicode.IsLetter(letter) || !norm.NFKC.PropertiesString(string(r)).BoundaryBefore() {
		return notSimple
	}
	pieces := func(text string) int {
		segments, _, _, _ := segment.SegmentWordsDirect([]byte(text), make([][]byte, 0, 3), make([]int, 0, 3))
		return len(segments)
	}
	// A letter that is newer than package segment joins nothing, and a Hebrew one more.
	if pieces("a"+folded) != 1 || pieces(folded+`"`+folded) == 1 {
		return notSimple
	}
	return letter
}

// simplePrefix returns the length of the ASCII and simple letters at the start of text.
func (rules Rules) simplePrefix(text string) (n int, ascii bool) {
	n = asciiPrefix(text)
	for ascii = true; rules.startsSimply(text[n:]); ascii = false {
		if n += 2; n < len(text) && text[n] < utf8.RuneSelf {
			n += asciiPrefix(text[n:])
		}
	}
	return n, ascii
}

// foldLetters folds, in place, the letters that simplePrefix has passed.
func (rules Rules) foldLetters(text []byte) {
	a := rules.alphabet()
	for i := 0; i+1 < len(text); i++ {
		if text[i] >= utf8.RuneSelf {
			r := a[pair(text[i], text[i+1])].Load()
			text[i], text[i+1] = 0xc0|byte(r>>6), 0x80|byte(r&0x3f)
			i++
		}
	}
}
