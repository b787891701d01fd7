package tokenize

import (
	"slices"
	"strings"
	"testing"

	"github.com/blevesearch/segment"
	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	m.Run()
}

func words(text string, punct bool) []string {
	var all []string
	for token := range Words(text, punct) {
		all = append(all, token.Text)
	}
	return all
}

func TestWordsFollowTheDocumentedRules(t *testing.T) {
	for text, want := range map[string]string{
		"Don't pay $1,000.50, U.S.A.!":       "don't|pay|1,000.50|u.s.a",
		"snake_case ___ _x a:b 1:2":          "snake_case|_x|a:b|1|2",
		"STRASSE Straße ﬁne Ｗｉｄｅ":            "strasse|strasse|fine|wide",
		"cafe\u0301 café":                    "café|café",
		"中文，分类":                              "中|文|分|类",
		"ที่นี่ดี":                           "ที่|นี่|ดี",
		"great👍👍 × €":                        "great|👍|👍",
		"before\xff\xfeafter\x00end":         "before|after|end",
		"नमस्ते दुनिया":                      "नमस्ते|दुनिया",
		"one\r\ntwo\rthree\u00a0four \u0301": "one|two|three|four",
	} {
		if got := strings.Join(words(text, false), "|"); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
	if got, want := strings.Join(words("Hi, you... «ok» __", true), "|"), "hi|,|you|.|.|.|«|ok|»|__"; got != want {
		t.Errorf("with punctuation: got %s, want %s", got, want)
	}
}

func TestASCIIPathEqualsSegment(t *testing.T) {
	likely := rapid.SampledFrom([]byte("aZ09_.,:;'\" \n"))
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			text := rapid.SliceOfN(rapid.OneOf(likely, likely, rapid.ByteMax(127)), rapid.IntRange(0, 130).Draw(t, "least"), 200).Draw(t, "text")
			pieces, _, _, err := segment.SegmentWordsDirect(text, nil, nil)
			if err != nil {
				t.Fatal(err)
			}
			var want []string
			for _, p := range pieces {
				if p[0] > ' ' && p[0] != 127 {
					want = append(want, strings.ToLower(string(p)))
				}
			}
			if got := words(string(text), true); !slices.Equal(got, want) {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}

var mixedText = rapid.Map(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom([]string{
	"a", "B", "1", "_", ".", "'", ",", " ", " ", "\n", "\r\n", "é", "e\u0301", "\u0301", "ß", "ﬁ", "中", "カ", "ｶﾞ",
	"ที่", "👍", "\u200d", "’", "א", "\"", "\xff", "\xe4\xb8", "한", "\u1112\u1161", "½", "¨", "\u00a0", "plain words here ",
	"İ", "i", "\u0307", "´", "\u200b", "\u00ad", "بَ", "ـ", "\ufe71", "Ж", "слово", "Č", "ς", "ʼ", "«", "\xd0", "文字", ":",
}), rapid.StringN(1, 2, -1)), 0, 60), func(parts []string) string { return strings.Join(parts, "") })

var anyRules = rapid.SampledFrom([]Rules{Rules1, Rules2, Rules3, Rules3.WithCase(true)})

func checkAgainstWholeText(t interface{ Fatalf(string, ...any) }, text string, punct bool, rules Rules) {
	fast, plain := Scanner{Rules: rules}, Scanner{Rules: rules}
	folded, spans := fast.Scan(text, punct)
	plain.scanUnicode(text, punct)
	if string(folded) != rules.Fold(text) || !slices.Equal(spans, plain.spans) {
		t.Fatalf("%q: got %q %v, want %q %v", text, folded, spans, plain.folded, plain.spans)
	}
	for token := range rules.Words(text, punct) {
		if token.Start < 0 || token.Start >= token.End || token.End > len(text) {
			t.Fatalf("%q: token %+v is out of range", text, token)
		}
	}
}

func TestScanningByStretchesEqualsSegmentingTheWholeText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			checkAgainstWholeText(t, mixedText.Draw(t, "text"), rapid.Bool().Draw(t, "punct"), anyRules.Draw(t, "rules"))
		}
	})
}

func TestEveryLetterWithAFastPathIsCutAsSegmentCutsIt(t *testing.T) {
	const settings = `x xx axa 1x1 x.x x'x x"x x:a 1.x x,1 x' _x_ カxカ אxא` + " x\u0301 \u0301x i\u0307x"
	simple := 0
	for _, rules := range []Rules{Rules1, Rules3, Rules3.WithCase(true)} {
		fast, plain := Scanner{Rules: rules}, Scanner{Rules: rules}
		for r := rune(0x80); r < 0xa100; r++ {
			if r >= 0x800 && (r < 0x4d00 || rules != Rules3) {
				continue
			}
			text := strings.ReplaceAll(settings, "x", string(r))
			folded, spans := fast.Scan(text, true)
			plain.folded, plain.spans = plain.folded[:0], plain.spans[:0]
			if plain.scanUnicode(text, true); string(folded) != string(plain.folded) || !slices.Equal(spans, plain.spans) {
				t.Fatalf("%U by rules %d: got %q %v, want %q %v", r, rules, folded, spans, plain.folded, plain.spans)
			}
			if rules.startsSimply(text) {
				simple++
			}
		}
	}
	if simple < 3000 {
		t.Errorf("only %d letters are simple, under three rules", simple)
	}
}

func FuzzScan(f *testing.F) {
	f.Add("Don't ที่นี่ e\u0301\xff 1,000", true)
	f.Fuzz(func(t *testing.T, text string, punct bool) { checkAgainstWholeText(t, text, punct, Rules2) })
}

func TestOffsetsPointAtWhatWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, rules := mixedText.Draw(t, "text"), anyRules.Draw(t, "rules")
		for token := range rules.Words(text, true) {
			if written := text[token.Start:token.End]; !strings.Contains(rules.Fold(written), token.Text) {
				t.Fatalf("%q does not fold to %q", written, token.Text)
			}
		}
	})
}

func TestCharsCollapseWhiteSpace(t *testing.T) {
	want := []Token{{"a", 0, 1}, {" ", 1, 5}, {"f", 5, 8}, {"i", 5, 8}, {"é", 8, 11}, {" ", 11, 12}}
	if got := slices.Collect(Chars("A \r\n\tﬁE\u0301\n")); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTextBeyondSegmentsBufferSizeIsKept(t *testing.T) {
	if got := len(words(strings.Repeat("字", 100_000), false)); got != 100_000 {
		t.Errorf("got %d words", got)
	}
}

func TestScannerDoesNotAllocateOnceGrown(t *testing.T) {
	var s Scanner
	text := strings.Repeat("Plain words, 1,000 of them. ", 50)
	if n := testing.AllocsPerRun(10, func() { s.Scan(text, true) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
