package tokenizer

import (
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"
)

// bertNormalizer holds the options of BERT's normaliser, in the order of their steps.
type bertNormalizer struct {
	Clean        bool  `json:"clean_text"`
	SpaceChinese bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"` // if nil, it follows Lowercase
	Lowercase    bool  `json:"lowercase"`
}

func (n bertNormalizer) normalize(text string) iter.Seq[rune] {
	runes := n.spaced(text)
	if n.StripAccents == nil && n.Lowercase || n.StripAccents != nil && *n.StripAccents {
		runes = withoutAccents(runes)
	}
	if n.Lowercase {
		runes = lowered(runes)
	}
	return runes
}

// spaced drops control characters, and puts spaces round Chinese ones.
func (n bertNormalizer) spaced(text string) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		for _, r := range text {
			more := true
			switch {
			case n.Clean && (isControl(r) || r == utf8.RuneError):
			case n.Clean && unicode.IsSpace(r):
				more = yield(' ')
			case n.SpaceChinese && isChinese(r):
				more = yield(' ') && yield(r) && yield(' ')
			default:
				more = yield(r)
			}
			if !more {
				return
			}
		}
	}
}

// withoutAccents yields NFD without its non-spacing marks.
func withoutAccents(text iter.Seq[rune]) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		var marks []rune // those that stay, which NFD sorts within their run
		flush := func() bool {
			slices.SortStableFunc(marks, func(a, b rune) int { return combiningClass(a) - combiningClass(b) })
			run := string(marks)
			marks = marks[:0]
			return each(run, yield)
		}
		put := func(r rune) bool {
			if combiningClass(r) == 0 {
				return (len(marks) == 0 || flush()) && (isAccent(r) || yield(r))
			}
			if !isAccent(r) {
				marks = append(marks, r)
			}
			return true
		}
		for r := range text {
			if r < utf8.RuneSelf && !put(r) || r >= utf8.RuneSelf && !each(decompose(r), put) {
				return
			}
		}
		flush()
	}
}

// each yields the characters of text, and reports whether more are wanted.
func each(text string, yield func(rune) bool) bool {
	for _, r := range text {
		if !yield(r) {
			return false
		}
	}
	return true
}
