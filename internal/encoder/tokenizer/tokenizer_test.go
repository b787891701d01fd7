package tokenizer

import (
	"errors"
	"iter"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

// parse reads a small tokenizer, with each old text replaced by the new one after it.
// The Unigram one turns U+0007 into nothing, U+000B into b, ² into 2 and e U+0301 into é.
func parse(t *testing.T, name string, opts Options, oldNew ...string) (*Tokenizer, error) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return Parse([]byte(strings.NewReplacer(oldNew...).Replace(string(data))), opts)
}

func small(t *testing.T, name string, oldNew ...string) *Tokenizer {
	t.Helper()
	tokenizer, err := parse(t, name, Options{MostTokens: 20}, oldNew...)
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

// The ids are those of tokenizers 0.22.2 for the same files.
func TestIDsEqualTheLibrarys(t *testing.T) {
	for name, cases := range map[string][]struct {
		text string
		want []int32
	}{
		"wordpiece": {
			{"", []int32{1, 2}},
			{" \t\r\n", []int32{1, 2}},
			{"abc abcbc abbc", []int32{1, 9, 9, 13, 8, 13, 2}},
			{"ABC, É$e\u0301", []int32{1, 9, 15, 7, 16, 7, 2}},
			{"abz ab", []int32{1, 0, 8, 2}},
			{"aaaaaaaaaa aaaaaaaaaaa", []int32{1, 4, 10, 10, 10, 10, 10, 10, 10, 10, 10, 0, 2}},
			{"a中中b", []int32{1, 4, 19, 19, 5, 2}},
			{"a[SEP]b [MASK] [mask]", []int32{1, 4, 2, 5, 3, 17, 0, 18, 2}},
			{"a\u0000\u200bb\u00a0c\ufffda", []int32{1, 8, 6, 10, 2}},
			{"ΣΣ 가", []int32{1, 20, 21, 22, 23, 2}},
			{"a b c a b c a b c a b c a b c a b c a b c a b c a b c ", []int32{1, 4, 5, 6, 4, 5, 6, 4, 5, 6, 4, 5, 6, 4, 5, 6, 4, 5, 6, 2}},
		},
		"unigram": {
			{"", []int32{0, 1}},
			{" \t\r\n", []int32{0, 1}},
			{"ab abc", []int32{0, 10, 8, 11, 1}},
			{"aaaa aaaaa", []int32{0, 4, 9, 9, 8, 9, 9, 1}},
			{"axyb x y", []int32{0, 8, 2, 6, 4, 2, 4, 2, 1}},
			{"a▁▁b", []int32{0, 8, 4, 4, 6, 1}},
			{"a\u0007b", []int32{0, 10, 1}},
			{"e\u0301 ²\u0301 ²\u0301\u0301 ²\u0897", []int32{0, 4, 12, 4, 13, 4, 13, 14, 14, 4, 13, 1}},
			{"a\u000b<mask>\u000ba</s>", []int32{0, 8, 3, 4, 6, 5, 1, 1}},
			{"中中x中", []int32{0, 4, 15, 15, 2, 15, 1}},
			{"a b c a b c a b c a b c a b c a b c a b c a b c a b c ", []int32{0, 8, 4, 6, 4, 7, 8, 4, 6, 4, 7, 8, 4, 6, 4, 7, 8, 4, 6, 1}},
		},
	} {
		tokenizer := small(t, name)
		for _, c := range cases {
			if got := tokenizer.IDs(c.text); !slices.Equal(got, c.want) {
				t.Errorf("%s, %+q: got %v, want %v", name, c.text, got, c.want)
			}
		}
	}
}

func TestCaseIsKeptUnlessAFileSaysOtherwise(t *testing.T) {
	for lowercase, want := range map[bool][]int32{false: {1, 0, 3, 0, 2}, true: {1, 8, 3, 0, 2}} {
		tokenizer, err := parse(t, "wordpiece", Options{MostTokens: 9, Lowercase: lowercase}, `"lowercase": true`, `"lowercase": false`)
		if err != nil {
			t.Fatal(err)
		}
		if got := tokenizer.IDs("AB [MASK] É"); !slices.Equal(got, want) {
			t.Errorf("lowercase %v: got %v, want %v", lowercase, got, want)
		}
	}
}

func TestMarksThatStayAreInCanonicalOrder(t *testing.T) {
	// The combining classes are 226, 230 and 216.
	got := string(slices.Collect(bertNormalizer{Lowercase: true}.normalize("A\U0001d16d\u0301\U0001d165b")))
	if want := "a\U0001d165\U0001d16db"; got != want {
		t.Errorf("got %+q, want %+q", got, want)
	}
}

func TestStoppingEarlyGivesTheStartOfAllTheIDs(t *testing.T) {
	parts := []string{"a", "b", "c", "x", " ", " ", ",", "中", "▁", "é", "\u0301", "²", "\r\n", "[MASK]", "<mask>", "\xff", "\xe4\xb8", "\x00"}
	rng := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"wordpiece", "unigram"} {
		short, whole := small(t, name), small(t, name)
		whole.most = 1000
		for range 2000 {
			var text string
			for range rng.IntN(80) {
				text += parts[rng.IntN(len(parts))]
			}
			want := whole.IDs(string([]rune(text)))
			want = append(want[:min(len(want), short.most)-1], whole.after...)
			if got := short.IDs(text); !slices.Equal(got, want) {
				t.Fatalf("%s, %+q: got %v, want %v", name, text, got, want)
			}
		}
	}
}

func TestOnlyTheStartOfAHugeTextIsRead(t *testing.T) {
	for _, name := range []string{"wordpiece", "unigram"} {
		for part, most := range map[string]int{"ab c ": 100, "中": 1000, "a": mostBytes, " ": mostBytes, "x": mostBytes} {
			tokenizer, read := small(t, name), 0
			model := tokenizer.model
			tokenizer.model = counting{model, &read}
			if ids := tokenizer.IDs(strings.Repeat(part, 4*mostBytes)); len(ids) > 20 || read == 0 || read > most {
				t.Errorf("%s, %q: read %d characters for %d tokens", name, part, read, len(ids))
			}
		}
	}
}

// counting counts the characters that a model takes.
type counting struct {
	model
	read *int
}

func (c counting) cut(ids []int32, text iter.Seq[rune], most int) []int32 {
	return c.model.cut(ids, func(yield func(rune) bool) {
		text(func(r rune) bool { *c.read++; return yield(r) })
	}, most)
}

func TestOtherPartsAreRefusedByName(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{"wordpiece", `"WordPiece"`, `"BPE"`, `tokenizer "BPE"`},
		{"wordpiece", `"BertNormalizer"`, `"NFKC"`, `normaliser "NFKC"`},
		{"wordpiece", `{"type": "BertPreTokenizer"}`, `null`, `pre-tokenizer "none"`},
		{"wordpiece", `"TemplateProcessing"`, `"ByteLevel"`, `post-processor "ByteLevel"`},
		{"wordpiece", `"type_id": 0`, `"type_id": 1`, `template`},
		{"wordpiece", `"normalized": false`, `"normalized": true`, `added token "[MASK]"`},
		{"unigram", `"WhitespaceSplit"`, `"Digits"`, `Digits`},
		{"unigram", `"add_prefix_space": true`, `"prepend_scheme": "first"`, `Metaspace with other options`},
		{"unigram", `"unk_id"`, `"byte_fallback": true, "unk_id"`, `byte_fallback`},
	} {
		if _, err := parse(t, c.file, Options{MostTokens: 9}, c.old, c.new); !errors.Is(err, ErrUnsupported) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.new, err, c.want)
		}
	}
}

func TestADamagedFileIsRefused(t *testing.T) {
	for _, c := range []struct{ file, old, new string }{
		{"wordpiece", "\n}", ""},
		{"wordpiece", `"[UNK]": 0`, `"[unk]": 0`},
		{"wordpiece", `"a": 4`, `"a": -4`},
		{"wordpiece", `"a": 4`, `"a": "4"`},
		{"unigram", `"unk_id": 2`, `"unk_id": 99`},
		{"unigram", `["a", -3]`, `["a"]`},
		{"unigram", `"precompiled_charsmap": "`, `"precompiled_charsmap": "////`},
	} {
		if _, err := parse(t, c.file, Options{MostTokens: 9}, c.old, c.new); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s: got %v", c.new, err)
		}
	}
}

func TestADamagedTrieLeavesTextAsItIs(t *testing.T) {
	for _, trie := range []string{"", "\xff\xff\xff\xff", "\x00\xfc\xff\x7f"} {
		if got := string(slices.Collect(charsmap{trie: []byte(trie)}.normalize("aé中"))); got != "aé中" {
			t.Errorf("%q: got %q", trie, got)
		}
	}
}
