package expr

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/doccls/doccls/internal/base/setting"
)

// An Error is a fault in an expression.
type Error struct {
	Source string
	// Column counts code points from 1.
	Column  int
	Problem error
}

func (e *Error) Unwrap() error { return e.Problem }

// Error gives the problem, then the source with a caret under the column.
func (e *Error) Error() string {
	const reach = 60 // code points shown on either side of the caret
	runes := []rune(e.Source)
	at := e.Column - 1
	from, to := max(0, at-reach), min(len(runes), at+reach)
	shown := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, string(runes[from:to]))
	return fmt.Sprintf("kernel expression, column %d: %v\n  %s\n  %s^", e.Column, e.Problem, shown, strings.Repeat(" ", at-from))
}

// failf records the first fault, at a byte offset, and ends the input so that
// every loop of the parser stops.
func (p *parser) failf(at int, format string, args ...any) {
	if p.err == nil {
		p.err = &Error{p.source, utf8.RuneCountInString(p.source[:at]) + 1, setting.Errorf(format, args...)}
	}
	p.token = token{kind: end, at: len(p.source)}
}

// synonyms are what other tools call our functions and arguments.
var synonyms = [][2]string{
	{"rbf", "gaussian"}, {"polynomial", "poly"}, {"normalize", "norm"}, {"normalise", "norm"},
	{"cosine", "norm"}, {"tanh", "sigmoid"}, {"ssk", "subsequence"}, {"spectrum", "chars"},
	{"ngram", "words"}, {"ngrams", "words"}, {"characters", "chars"}, {"laplace", "laplacian"},
	{"gkm", "gapped"}, {"rc", "revcomp"}, {"lambda", "decay"}, {"coef0", "c"}, {"coef0", "b"}, {"d", "degree"},
}

// suggest names the choice that word most likely stands for, or else all of them.
func suggest(word string, choices []string) string {
	word = strings.ToLower(word)
	best, least := "", min(3, len(word)/2+1)
	for _, choice := range choices {
		d := least
		if len(word) < len(choice)+least {
			d = edits(word, choice)
		}
		for _, s := range synonyms {
			if s == [2]string{word, choice} {
				d = 0
			}
		}
		if d < least {
			best, least = choice, d
		}
	}
	if best != "" {
		return "did you mean " + best + "?"
	}
	return "choose from " + strings.Join(choices, ", ")
}

// edits returns the Levenshtein distance between two strings of bytes.
func edits(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
