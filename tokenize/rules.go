package tokenize

import (
	"slices"
	"unicode/utf8"
)

// Rules are one version of the way in which text is folded. A model records
// its version, since other rules would give other n-grams. What a version
// gives never changes.
type Rules uint8

const (
	// Rules1 is NFKC, then Unicode case folding. It is the zero value.
	Rules1 Rules = iota
	// Rules2 then takes out what does not make another word to a reader:
	// invisible characters, the Arabic tatweel, and the optional vowel marks of
	// Arabic and Hebrew. It also straightens apostrophes and quotation marks,
	// and makes the Turkish İ and ı an i.
	Rules2
	// Rules3 also makes plain the fancy letters that NFKC leaves: small capitals,
	// white letters on black, and letters with a line through or under them.
	// Training and kernel expressions use it.
	Rules3
)

// keepCase marks rules that leave out the step of case folding.
const keepCase Rules = 1 << 7

// WithCase returns the same version of the rules, which folds case unless keep is set.
func (rules Rules) WithCase(keep bool) Rules {
	if keep {
		return rules | keepCase
	}
	return rules &^ keepCase
}

const dotAbove = '\u0307'

// simplify takes text from rules 1 to later ones. It works in place, since no
// character grows.
func simplify(folded []byte, rules Rules) []byte {
	out, previous := folded[:0], rune(0)
	for len(folded) > 0 {
		r, size := utf8.DecodeRune(folded)
		switch {
		case r < utf8.RuneSelf:
			out = append(out, byte(r))
		case r == '‘', r == '’', r == '‛', r == 'ʼ':
			out = append(out, '\'')
		case r == '“', r == '”', r == '„', r == '‟':
			out = append(out, '"')
		case r == 'ı':
			out = append(out, 'i')
		case r == dotAbove && previous == 'i': // what folding makes of İ
		case rules >= Rules3 && plainLetter(r) != 0:
			out = append(out, plainLetter(r))
		case rules >= Rules3 && 0x332 <= r && r <= 0x336: // lines and strokes
		case !invisible(r) && !pointing(r):
			out = append(out, folded[:size]...)
		}
		previous, folded = r, folded[size:]
	}
	return out
}

// smallCapitals stand for a to z. Unicode has none for x, and fonts often lack
// those for f, q and s, so people type the look-alikes that follow.
var smallCapitals = []rune("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ" + "ғǫѕ")

// plainLetter returns the letter that r is a fancy form of, or 0.
func plainLetter(r rune) byte {
	switch {
	case 0x1f150 <= r && r <= 0x1f169: // in a black circle
		return byte('a' + r - 0x1f150)
	case 0x1f170 <= r && r <= 0x1f189: // in a black square
		return byte('a' + r - 0x1f170)
	case r == 'ғ', r == 'ǫ', r == 'ѕ', 0x262 <= r && r <= 0x29f, 0x1d00 <= r && r <= 0x1d22, 0xa730 <= r && r <= 0xa7af:
		if i := slices.Index(smallCapitals, r); i >= 0 {
			return "abcdefghijklmnopqrstuvwxyzfqs"[i]
		}
	}
	return 0
}

// invisible reports whether r has Unicode's property Default_Ignorable_Code_Point.
// The ranges are written out so that a new Unicode cannot change the rules.
func invisible(r rune) bool {
	within := func(first, last rune) bool { return first <= r && r <= last }
	switch {
	case r < 0x2000:
		return r == 0xad || r == 0x34f || r == 0x61c || within(0x115f, 0x1160) || within(0x17b4, 0x17b5) || within(0x180b, 0x180f)
	case r < 0xfe00:
		return within(0x200b, 0x200f) || within(0x202a, 0x202e) || within(0x2060, 0x206f) || r == 0x3164
	}
	return r <= 0xfe0f || r == 0xfeff || r == 0xffa0 || within(0xfff0, 0xfff8) ||
		within(0x1bca0, 0x1bca3) || within(0x1d173, 0x1d17a) || within(0xe0000, 0xe0fff)
}

// pointing reports whether r is the tatweel, or a vowel or recitation mark of
// Arabic or Hebrew. Hamza and madda belong to their letters, and stay.
func pointing(r rune) bool {
	within := func(first, last rune) bool { return first <= r && r <= last }
	switch {
	case within(0x591, 0x5c7):
		return r != 0x5be && r != 0x5c0 && r != 0x5c3 && r != 0x5c6 // which are punctuation
	case within(0x610, 0x6ed):
		return r <= 0x61a || r == 0x640 || within(0x64b, 0x652) || within(0x656, 0x65e) || r == 0x670 ||
			within(0x6d6, 0x6dc) || within(0x6df, 0x6e4) || within(0x6e7, 0x6e8) || r >= 0x6ea
	}
	return false
}
