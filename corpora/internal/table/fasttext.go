package table

import (
	"bytes"
	"errors"
	"slices"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/internal/document"
)

const fastTextPrefix = "__label__"

// isFastTextSpace reports whether fastText cuts words at a byte.
func isFastTextSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == 0 || c >= '\t' && c <= '\r') }

func trimFastText(words []byte) []byte {
	for len(words) > 0 && isFastTextSpace(words[0]) {
		words = words[1:]
	}
	for len(words) > 0 && isFastTextSpace(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return words
}

// readFastText emits the lines of a fastText file. As there, every word that starts
// with the prefix is a label, wherever it stands. doccano quotes a line as a
// CSV cell, and adds the annotators' comments, which are no part of the text.
func readFastText(t *table) error {
	var (
		cache        labelCache
		text, marked []byte
	)
	return t.eachLine("", func(line []byte) (document.Document, error) {
		if source.HasPrefix(line, `"`+fastTextPrefix) {
			if bytes.Count(line, []byte(`"`))%2 == 1 {
				return document.Document{}, errors.New("the quoted text goes on in the next line, which fastText does not allow; export it as JSON Lines")
			}
			line = bytes.ReplaceAll(bytes.TrimSuffix(line[1:], []byte(`"`)), []byte(`""`), []byte(`"`))
		}
		if bytes.Contains(line, []byte("__comment__")) { // It is far faster to look for a rare byte than for a space.
			line, _, _ = bytes.Cut(line, []byte(" __comment__"))
		}
		text, marked = text[:0], marked[:0]
		for {
			start, end := findFastTextLabel(line)
			words := trimFastText(line[:start])
			partsLabels := string(words) == "," && len(marked) > 0 && start < end
			if len(words) > 0 && !partsLabels {
				text = append(append(text, ' '), words...)
			}
			if start == end {
				break
			}
			label, rest := line[start+len(fastTextPrefix):end], line[end:]
			if i := endingComma(label); i >= 0 && !bytes.Contains(label, []byte("\u00a0")) {
				if after := label[i+1:]; len(after) > 0 && !source.HasPrefix(after, fastTextPrefix) {
					t.warn(errors.New("a comma in a label is taken to end it, and what follows as text"))
				}
				label, rest = label[:i], line[start+len(fastTextPrefix)+i+1:]
			}
			marked = append(append(marked, label...), ' ')
			line = rest
		}
		labels, ok := cache.known[string(marked)]
		if !ok {
			// fastText would take the rest of such a line for the label, in silence.
			if bytes.Contains(marked, []byte("\u00a0")) {
				return document.Document{}, errors.New("a label runs on over a no-break space; use a plain space")
			}
			for label := range bytes.SplitSeq(marked, []byte(" ")) {
				if !isMissing(string(label)) || slices.Contains(t.want.expected.Classes, string(label)) {
					labels = append(labels, string(label))
				}
			}
			labels = cache.put(string(marked), labels)
		}
		d := document.Document{Text: string(text[min(1, len(text)):]), Labels: labels}
		if len(labels) == 0 {
			return d, ErrNoLabel
		}
		return d, nil
	})
}

// endingComma returns the place of the comma that ends a label, as in a line made
// from a CSV file, or -1. That in "food,_drink" is part of a name.
func endingComma(label []byte) int {
	for i, c := range label {
		after := label[i+1:]
		if c == ',' && i > 0 && (source.HasPrefix(after, fastTextPrefix) || !source.HasPrefix(after, "_") && !source.HasPrefix(after, "-")) {
			return i
		}
	}
	return -1
}

// findFastTextLabel returns the bounds of the first word that is a label, or
// the line's length twice.
func findFastTextLabel(line []byte) (start, end int) {
	for {
		i := bytes.Index(line[start:], []byte(fastTextPrefix))
		if i < 0 {
			return len(line), len(line)
		}
		if start += i; start == 0 || isFastTextSpace(line[start-1]) {
			if n := slices.IndexFunc(line[start:], isFastTextSpace); n >= 0 {
				return start, start + n
			}
			return start, len(line)
		}
		start += len(fastTextPrefix)
	}
}

func hasFastTextLabel(line []byte) bool {
	start, end := findFastTextLabel(bytes.TrimPrefix(line, []byte(`"`)))
	return end-start > len(fastTextPrefix)
}
