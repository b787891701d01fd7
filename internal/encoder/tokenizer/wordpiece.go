package tokenizer

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// wordPiece is BERT's model. Words end at white space, and each punctuation
// mark is a word. A word is cut greedily, the longest piece first.
type wordPiece struct {
	vocabulary
	unknown   int32
	prefix    string // of the pieces that continue a word
	mostChars int    // a longer word is unknown
}

func (m *wordPiece) cut(ids []int32, text iter.Seq[rune], most int) []int32 {
	var word []byte
	for r := range text {
		alone := isPunctuation(r)
		if !alone && !unicode.IsSpace(r) {
			word = utf8.AppendRune(word, r)
			continue
		}
		ids, word = m.cutWord(ids, word), word[:0]
		if alone {
			ids = m.cutWord(ids, utf8.AppendRune(word, r))
		}
		if len(ids) >= most {
			break
		}
	}
	return m.cutWord(ids, word)
}

// cutWord appends the word's pieces, or one unknown token if any part is no piece.
func (m *wordPiece) cutWord(ids []int32, word []byte) []int32 {
	if utf8.RuneCount(word) > m.mostChars {
		return append(ids, m.unknown)
	}
	pieces, key := ids, make([]byte, 0, 64)
	for prefix := ""; len(word) > 0; prefix = m.prefix {
		key = append(append(key[:0], prefix...), word[:min(len(word), m.longest)]...)
		for ; len(key) > len(prefix); key = key[:len(key)-1] {
			if id, ok := m.ids[string(key)]; ok {
				pieces = append(pieces, id)
				break
			}
		}
		if len(key) == len(prefix) {
			return append(ids, m.unknown)
		}
		word = word[len(key)-len(prefix):]
	}
	return pieces
}
