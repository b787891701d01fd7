package testenv

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Texts makes n short texts, in which text i leans to the words of class
// i % classes. Word frequencies fall steeply, so there are common n-grams and
// many that occur once.
func Texts(seed uint64, n, classes int) []string {
	random := rand.New(rand.NewPCG(seed, 1))
	texts := make([]string, n)
	for i := range texts {
		var b strings.Builder
		for range 3 + random.IntN(25) {
			word := random.IntN(1 + random.IntN(1+random.IntN(200)))
			if random.IntN(3) == 0 {
				fmt.Fprintf(&b, "%c%c%d", 'a'+i%classes%26, 'a'+i%classes/26%26, word%8)
			} else {
				fmt.Fprintf(&b, "word%d", word)
			}
			b.WriteString([]string{" ", " ", " ", ", ", "\n"}[random.IntN(5)])
		}
		texts[i] = b.String()
	}
	return texts
}
