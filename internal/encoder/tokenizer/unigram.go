package tokenizer

import (
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	wordStart      = '▁'
	unknownPenalty = 10 // below the lowest score
	// wordBytesPerToken, times the most tokens, is the length of the parts in
	// which a longer word is cut. That is far more than the tokens can hold, but
	// the best cut of one character repeated depends on where the run ends.
	wordBytesPerToken = 128
)

// unigram is SentencePiece's model. Words end at white space and begin with
// wordStart. A word is cut into the pieces with the highest sum of scores.
type unigram struct {
	vocabulary
	unknown      int32
	unknownScore float64
}

func (m *unigram) cut(ids []int32, text iter.Seq[rune], most int) []int32 {
	var (
		word   []byte
		pieces []int32
		best   []step
	)
	first := len(ids) // first is where the word's ids begin
	flush := func() {
		best = m.viterbi(best, word)
		for end := len(word); end > 0; end = best[end].from {
			pieces = append(pieces, best[end].id)
		}
		for _, id := range slices.Backward(pieces) {
			if id != m.unknown || len(ids) == first || ids[len(ids)-1] != id { // A run of unknowns is one.
				ids = append(ids, id)
			}
		}
		word, pieces = word[:0], pieces[:0]
	}
	for r := range text {
		if unicode.IsSpace(r) || r == wordStart {
			flush()
			first = len(ids)
		} else if len(word) >= wordBytesPerToken*most {
			flush()
		} else if len(word) == 0 {
			word = utf8.AppendRune(word, wordStart)
		}
		if len(ids) >= most {
			break
		}
		if !unicode.IsSpace(r) {
			word = utf8.AppendRune(word, r)
		}
	}
	flush()
	return ids
}

// A step is the last piece of the best cut of a word's start.
type step struct {
	score float64 // of the whole cut
	from  int
	id    int32
	found bool
}

// viterbi returns the step that ends at each position between characters.
func (m *unigram) viterbi(best []step, word []byte) []step {
	best = append(best[:0], make([]step, len(word)+1)...)
	offer := func(from, to int, id int32, score float64) {
		if score += best[from].score; !best[to].found || score > best[to].score {
			best[to] = step{score, from, id, true}
		}
	}
	for from, size := 0, 0; from < len(word); from += size {
		_, size = utf8.DecodeRune(word[from:])
		if _, ok := m.ids[string(word[from:from+size])]; !ok {
			offer(from, from+size, m.unknown, m.unknownScore)
		}
		for to := from + size; to <= min(len(word), from+m.longest); to++ {
			if to < len(word) && !utf8.RuneStart(word[to]) {
				continue
			}
			if id, ok := m.ids[string(word[from:to])]; ok {
				offer(from, to, id, m.scores[id])
			}
		}
	}
	return best
}
