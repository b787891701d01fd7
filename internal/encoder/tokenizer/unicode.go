package tokenizer

import (
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// The library takes its categories from Unicode 8, NFD from Unicode 9 and lower
// case from Unicode 17. These functions turn Go's tables into those, with a case
// for each character that Unicode has since moved.

func existsIn(version string, r rune) bool { return unicode.Is(rangetable.Assigned(version), r) }

func isControl(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && existsIn("8.0.0", r)
}

func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return unicode.IsPunct(r) && existsIn("8.0.0", r) || r == 0x166d || r == 0x111c9
}

func isAccent(r rune) bool {
	switch r {
	case 0x1734, 0x1171e:
		return true
	case 0x1885, 0x1886, 0xa9bd, 0x111c9:
		return false
	}
	return r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) && existsIn("8.0.0", r)
}

// isChinese has the library's ranges, which leave out U+2B820 to U+2B91F.
func isChinese(r rune) bool {
	in := func(first, last rune) bool { return first <= r && r <= last }
	return r >= 0x3400 && (in(0x3400, 0x4dbf) || in(0x4e00, 0x9fff) || in(0xf900, 0xfaff) || in(0x20000, 0x2a6df) ||
		in(0x2a700, 0x2b81f) || in(0x2b920, 0x2ceaf) || in(0x2f800, 0x2fa1f))
}

func combiningClass(r rune) int {
	if r < utf8.RuneSelf || !existsIn("9.0.0", r) {
		return 0
	}
	return int(norm.NFD.PropertiesString(string(r)).CCC())
}

// decompose returns the NFD of one character.
func decompose(r rune) string {
	if !existsIn("9.0.0", r) {
		return string(r)
	}
	return norm.NFD.String(string(r))
}

// lowered takes no notice of a letter's neighbours: Σ is always σ.
func lowered(text iter.Seq[rune]) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		for r := range text {
			if !yield(lower(r)) || r == 'İ' && !yield('\u0307') {
				return
			}
		}
	}
}

func lowerString(text string) string {
	return string(slices.Collect(lowered(slices.Values([]rune(text)))))
}

func lower(r rune) rune {
	switch {
	case r == 0x1c89 || r == 0xa7cc || r == 0xa7ce || r == 0xa7d2 || r == 0xa7d4 || r == 0xa7da:
		return r + 1
	case r == 0xa7cb:
		return 'ɤ'
	case r == 0xa7dc:
		return 'ƛ'
	case 0x10d50 <= r && r <= 0x10d65:
		return r + 32
	case 0x16ea0 <= r && r <= 0x16eb8:
		return r + 27
	}
	return unicode.ToLower(r)
}
