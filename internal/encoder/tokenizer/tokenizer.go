// Package tokenizer cuts text into the token ids of a pretrained model, as
// Hugging Face's tokenizers library (0.22) does with the same tokenizer.json.
// It knows BERT's WordPiece and SentencePiece's Unigram, and refuses the rest.
//
// Text streams through the stages, and stops when there are enough tokens.
// Two bounds keep a huge text as cheap as a page, and only they can make the
// ids differ from the library's: [mostBytes] and [wordBytesPerToken].
package tokenizer

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// mostBytes is how far into a text tokens are looked for.
const mostBytes = 256 << 10

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	added         [256][]addedToken // by first byte, the longest first
	lowercase     bool
	normalize     normalizer
	model         model
	before, after []int32 // such as [CLS] and [SEP]
	most          int
	size          int
}

// A normalizer yields the characters that stand for a text of valid UTF-8.
type normalizer func(text string) iter.Seq[rune]

// A model cuts normalised text into words, and those into pieces.
type model interface {
	// cut appends the pieces' ids, and may stop once there are the most.
	cut(ids []int32, text iter.Seq[rune], most int) []int32
}

// An addedToken, such as [MASK], is found in the text as it was typed.
type addedToken struct {
	ID         int32  `json:"id"`
	Content    string `json:"content"`
	LStrip     bool   `json:"lstrip"`
	RStrip     bool   `json:"rstrip"`
	SingleWord bool   `json:"single_word"`
	Normalized bool   `json:"normalized"`
}

// Size returns a number above every id.
func (t *Tokenizer) Size() int { return t.size }

// IDs returns the ids of the start of a text, with the special tokens round
// them. Invalid UTF-8 counts as U+FFFD.
func (t *Tokenizer) IDs(text string) []int32 {
	ids, most := slices.Clone(t.before), t.most-len(t.after)
	text = strings.ToValidUTF8(text[:min(len(text), mostBytes)], "\ufffd")
	for text != "" && len(ids) < most {
		plain, token, rest := t.cutAtAddedToken(text)
		if t.lowercase {
			plain = lowerString(plain)
		}
		ids = t.model.cut(ids, t.normalize(plain), most)
		if token != nil {
			ids = append(ids, token.ID)
		}
		text = rest
	}
	return append(ids[:min(len(ids), most)], t.after...)
}

// cutAtAddedToken cuts text round its first added token, if it has one.
func (t *Tokenizer) cutAtAddedToken(text string) (before string, token *addedToken, after string) {
	for i := range len(text) {
		for j := range t.added[text[i]] {
			token := &t.added[text[i]][j]
			after, found := strings.CutPrefix(text[i:], token.Content)
			if !found {
				continue
			}
			before := text[:i]
			if token.LStrip {
				before = strings.TrimRightFunc(before, unicode.IsSpace)
			}
			if token.RStrip {
				after = strings.TrimLeftFunc(after, unicode.IsSpace)
			}
			return before, token, after
		}
	}
	return text, nil, ""
}
