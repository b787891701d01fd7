package corpora

import (
	"bytes"
	"slices"
)

// A layout is a way of writing a table as text.
type layout int

const (
	unknownLayout layout = iota
	delimited
	jsonRows
	libsvmRows
	fastTextRows
	fastaRecords
)

func layoutByName(name string) layout {
	switch extension(name) {
	case ".csv", ".tsv", ".tab":
		return delimited
	case ".jsonl", ".ndjson":
		return jsonRows
	case ".libsvm", ".svm", ".svmlight":
		return libsvmRows
	case ".ft", ".fasttext":
		return fastTextRows
	}
	if isFASTAName(name) {
		return fastaRecords
	}
	return unknownLayout
}

// tableReader returns the function that reads a text file as a table, or nil
// if the file is one document.
func (s *scan) tableReader(c *content) func(*content) error {
	l := layoutByName(c.name)
	if l == unknownLayout {
		l = s.layoutByContent(c)
	}
	switch l {
	case delimited:
		return s.delimited
	case jsonRows:
		return s.json
	case libsvmRows:
		return s.libsvm
	case fastTextRows:
		return s.fastText
	case fastaRecords:
		return s.fasta
	}
	return nil
}

// layoutByContent looks at the first lines. A file to be classified needs
// better evidence than labelled data does, which can only be a table.
func (s *scan) layoutByContent(c *content) layout {
	prose := s.Unlabelled && len(s.schema.Text) == 0 && extension(c.name) == ".txt"
	if head := c.peekLine(headSize); !prose && (startsObject(head) || startsArray(head)) {
		return jsonRows
	}
	if extension(c.name) == ".json" && s.newJSONTable(c.id).frame(c) != nil { // written with an indent
		return jsonRows
	}
	lines := firstLines(c.peekLine(s.MaxText), c.buffer.err != nil)
	if len(lines) == 0 {
		if !s.Unlabelled && c.failure() == nil {
			return fastTextRows // Any layout would find that it has no documents.
		}
		return unknownLayout
	}
	labelled, numeric, comments := 0, 0, 0
	for _, line := range lines {
		if hasFastTextLabel(line) {
			labelled++
		} else if line[0] == '#' {
			comments++
		} else if d, err := parseLIBSVM(line, new(labelCache)); err == nil && (len(d.Vector) > 0 || numeric > 0) {
			numeric++
		}
	}
	switch {
	case looksLikeFASTA(lines):
		return fastaRecords
	case labelled > 0 && (!s.Unlabelled || 2*labelled > len(lines)):
		return fastTextRows
	case numeric > 0 && (!s.Unlabelled && 2*numeric >= len(lines)-comments || numeric+comments == len(lines)):
		return libsvmRows
	case prose:
		return unknownLayout
	case len(s.schema.Text) > 0 && extension(c.name) != ".txt", len(s.schema.Labels) > 0 && !s.Unlabelled:
		if extension(c.name) == ".json" && !s.looksLikeHeader(lines[0]) {
			return jsonRows // which names the line that is not JSON
		}
		return delimited
	case s.Unlabelled:
		lines = lines[:1]
	}
	if slices.ContainsFunc(lines, s.looksLikeHeader) {
		return delimited
	}
	return unknownLayout
}

// firstLines returns some whole lines that are not blank, or else a part of the first.
func firstLines(data []byte, atEnd bool) (lines [][]byte) {
	for len(data) > 0 && len(lines) < maxTitleRows {
		end := bytes.IndexAny(data, "\r\n")
		if end < 0 {
			if !atEnd && len(lines) > 0 {
				break
			}
			end = len(data)
		}
		if line := bytes.TrimSpace(data[:end]); len(line) > 0 {
			lines = append(lines, line)
		}
		data = data[min(end+1, len(data)):]
	}
	return lines
}

// looksLikeHeader says whether a line names the text column among others.
func (s *scan) looksLikeHeader(line []byte) bool {
	if len(line) > bufferSize {
		return false
	}
	for _, comma := range []byte(delimiters) {
		cells := bytes.Split(line, []byte{comma})
		if len(cells) > 1 && slices.ContainsFunc(cells, func(cell []byte) bool {
			// In prose a space follows a comma: "call, text, or write".
			return s.textChoices.includes(string(bytes.Trim(cell, `" `))) && (!s.Unlabelled || !bytes.Contains(line, []byte{comma, ' '}))
		}) {
			return true
		}
	}
	return false
}

// startsObject says whether data starts like a JSON object whose first member is on the same line.
func startsObject(data []byte) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(bytes.TrimPrefix(data, []byte(byteOrderMark)), jsonSpace), []byte("{"))
	return ok && hasPrefix(bytes.TrimLeft(rest, " \t"), `"`)
}

// startsArray says whether data starts like a JSON array of objects.
func startsArray(data []byte) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(data, jsonSpace), []byte("["))
	return ok && hasPrefix(bytes.TrimLeft(rest, jsonSpace), "{")
}
