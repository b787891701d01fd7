package corpora

import (
	"bytes"
	"errors"
)

const fastTextPrefix = "__label__"

// fastTextSpace holds the bytes that fastText cuts words at.
const fastTextSpace = " \t\v\f\r\x00"

// fastText emits the lines of a fastText file. As there, every word that starts
// with the prefix is a label, wherever it stands.
func (s *scan) fastText(c *content) error {
	var (
		cache        labelCache
		text, marked []byte
	)
	return s.lineRows(c, "", func(line []byte) (Document, error) {
		text, marked = text[:0], marked[:0]
		for {
			start, end := findFastTextLabel(line)
			words := bytes.Trim(line[:start], fastTextSpace)
			partsLabels := string(words) == "," && len(marked) > 0 && start < end
			if len(words) > 0 && !partsLabels {
				text = append(append(text, ' '), words...)
			}
			if start == end {
				break
			}
			label, rest := line[start+len(fastTextPrefix):end], line[end:]
			if i := endingComma(label); i >= 0 && !bytes.Contains(label, []byte("\u00a0")) {
				if after := label[i+1:]; len(after) > 0 && !hasPrefix(after, fastTextPrefix) {
					s.warn(c.id, errors.New("a comma in a label is taken to end it, and what follows as text"))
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
				return Document{}, errors.New("a label runs on over a no-break space; use a plain space")
			}
			for label := range bytes.SplitSeq(marked, []byte(" ")) {
				labels = append(labels, string(label))
			}
			labels = cache.put(string(marked), labels)
		}
		if len(labels) == 0 && !s.Unlabelled {
			return Document{}, errors.New("no word starts with " + fastTextPrefix)
		}
		return Document{Text: string(text[min(1, len(text)):]), Labels: labels}, nil
	})
}

// endingComma returns the place of the comma that ends a label, as in a line made
// from a CSV file, or -1. That in "food,_drink" is part of a name.
func endingComma(label []byte) int {
	for i, c := range label {
		after := label[i+1:]
		if c == ',' && i > 0 && (hasPrefix(after, fastTextPrefix) || !hasPrefix(after, "_") && !hasPrefix(after, "-")) {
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
		if start += i; start == 0 || bytes.IndexByte([]byte(fastTextSpace), line[start-1]) >= 0 {
			if n := bytes.IndexAny(line[start:], fastTextSpace); n >= 0 {
				return start, start + n
			}
			return start, len(line)
		}
		start += len(fastTextPrefix)
	}
}

func hasFastTextLabel(line []byte) bool {
	start, end := findFastTextLabel(line)
	return end-start > len(fastTextPrefix)
}
