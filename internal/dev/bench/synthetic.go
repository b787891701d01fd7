package bench

import (
	"bufio"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
)

// Synthetic describes made-up labelled text that costs what real text does.
//
// Words follow a Zipf-Mandelbrot law with no last rank, so the vocabulary
// grows as about the 0.6th power of the text (Heaps' law). Half the words are
// one of a few that tend to follow the word before, so some n-grams recur. A
// few words of each document are topical, mostly for its own class, so accuracy
// rises with the amount of text and stays short of 100%.
type Synthetic struct {
	Bytes int64 // the size to reach; the last document is finished
	// Documents, if not 0, is a number to reach as well.
	Documents int
	Classes   int
	Words     int // in a document, on average
	// Seed chooses the documents. The language is the same for every seed, so
	// text of one seed can test a model of another.
	Seed uint64
}

const (
	heapsExponent = 0.6
	commonWords   = 12  // how flat the top of the ranking is
	topicalWords  = 8   // in a document, on average
	ownTopic      = 0.6 // the chance that a topical word is not of a random class
)

// Write writes the documents as JSON Lines.
func (s Synthetic) Write(to io.Writer) error {
	if s.Bytes < 1 && s.Documents < 1 || s.Classes < 2 || s.Words < 1 {
		return errors.New("synthetic text needs a size, at least 2 classes and at least 1 word a document")
	}
	w := bufio.NewWriterSize(to, 1<<16)
	random := rand.New(rand.NewPCG(s.Seed, 0))
	topical := min(0.5, topicalWords/float64(s.Words))
	var line []byte
	for written, doc := int64(0), 0; written < s.Bytes || doc < s.Documents; written, doc = written+int64(len(line)), doc+1 {
		class := doc % s.Classes
		line = strconv.AppendInt(append(line[:0], `{"label":"c`...), int64(class), 10)
		line = append(line, `","text":"`...)
		var word uint64
		for range (s.Words+1)/2 + random.IntN(s.Words/2*2+1) {
			switch u := random.Float64(); {
			case u < topical:
				topic := class
				if random.Float64() >= ownTopic {
					topic = random.IntN(s.Classes)
				}
				word = 2*(rank(random.Uint64())*uint64(s.Classes)+uint64(topic)) + 1
			case u < (1+topical)/2:
				word = 2 * rank(rand.NewPCG(word, uint64(random.ExpFloat64()*2)).Uint64())
			default:
				word = 2 * rank(random.Uint64())
			}
			line = append(spell(line, word), ' ')
		}
		line = append(line[:len(line)-1], "\"}\n"...)
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return w.Flush()
}

// rank turns uniform bits into a rank, by the inverse of the law's distribution.
func rank(bits uint64) uint64 {
	u := float64(bits>>11+1) / (1 << 53)
	return uint64(min(commonWords*(math.Pow(u, heapsExponent/(heapsExponent-1))-1), 1<<40))
}

// spell writes a number in syllables, so that rare words are long.
func spell(b []byte, word uint64) []byte {
	const consonants, vowels = "bdfgklmnprst", "aeiou"
	const syllables = uint64(len(consonants) * len(vowels))
	for word++; word > 0; word = (word - 1) / syllables {
		syllable := int((word - 1) % syllables)
		b = append(b, consonants[syllable/len(vowels)], vowels[syllable%len(vowels)])
	}
	return b
}
