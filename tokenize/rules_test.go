package tokenize

import (
	"testing"
	"unicode"
)

func TestRules2FoldsSpellingsThatRules1KeepsApart(t *testing.T) {
	for written, want := range map[string]string{
		"ple\u200base ref\u200dund in\u00advoice pay\ufe0fment \ufeffto\u2060day": "please refund invoice payment today",

		"can’t ‘won‘t’ itʼs don´t “so”": `can't 'won't' it's don't "so"`,
		"İPTAL I\u0307ÇİN kırmızı":      "iptal için kirmizi",
		"وَصَلَت الفاتـــورة أَنَّ":     "وصلت الفاتورة أن",
		"שָׁלוֹם": "שלום",
	} {
		if got := Rules2.Fold(written); got != want {
			t.Errorf("%q: got %q, want %q", written, got, want)
		}
		if Fold(written) == Fold(want) {
			t.Errorf("%q: rules 1 have changed", written)
		}
	}
	for _, kept := range []string{"café żółć", "नमस्ते", "ที่นี่", "سؤال آخر"} {
		if got := Rules2.Fold(kept); got != Fold(kept) {
			t.Errorf("%q became %q", kept, got)
		}
	}
}

func TestRules3MakesFancyLettersPlain(t *testing.T) {
	for written, want := range map[string]string{
		"ᴛʜᴇ ǫᴜɪᴄᴋ ʙʀᴏᴡɴ ғᴏx ᴊᴜᴍᴘꜱ ᴏᴠᴇʀ ᴀ ʟᴀᴢʏ ᴅᴏɢ": "the quick brown fox jumps over a lazy dog",
		"Rᴇꜰᴜɴᴅ 🅼🅴 🅝🅞🅦":                             "refund me now",
		"l\u0336a\u0336t\u0332e\u0332":              "late",
	} {
		if got := Rules3.Fold(written); got != want {
			t.Errorf("%q: got %q, want %q", written, got, want)
		}
		if Rules2.Fold(written) != Fold(written) {
			t.Errorf("%q: rules 2 have changed", written)
		}
	}
}

// The derivation is that of Unicode's DerivedCoreProperties.txt.
func TestInvisibleIsDefaultIgnorable(t *testing.T) {
	for r := range rune(unicode.MaxRune) {
		want := unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Cf, unicode.Variation_Selector) &&
			!unicode.In(r, unicode.White_Space, unicode.Prepended_Concatenation_Mark) &&
			(r < 0xfff9 || r > 0xfffb) && (r < 0x13430 || r > 0x13440)
		if invisible(r) != want {
			t.Errorf("%U: got %v", r, !want)
		}
		if pointing(r) && r != 'ـ' && !unicode.Is(unicode.Mn, r) {
			t.Errorf("%U is dropped, but is no mark", r)
		}
	}
}
