package corpora

import (
	"bytes"
	"errors"
	"path"
	"strings"
	"unicode"

	"github.com/doccls/doccls/internal/base/setting"
)

// The parts of a FASTA record that can be its label: the header, and what
// follows the header's first word.
const (
	headerColumn      = "header"
	descriptionColumn = "description"
)

func isFASTAName(name string) bool {
	switch extension(name) {
	case ".fa", ".fasta", ".fas", ".fsa", ".fna", ".faa", ".ffn", ".frn", ".mfa":
		return true
	}
	return false
}

// looksLikeFASTA says whether a file's first lines are headers and letters. A
// quotation above a one-word reply is not enough.
func looksLikeFASTA(lines [][]byte) bool {
	const longerThanAWord = 20
	notResidue := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !strings.ContainsRune("*-", r)
	}
	headers, rows, longest := 0, 0, 0
	for _, line := range lines {
		switch line = bytes.TrimPrefix(line, []byte(byteOrderMark)); {
		case hasPrefix(line, ">"):
			headers++
		case isFASTAComment(line):
		case headers == 0 || bytes.ContainsFunc(line, notResidue):
			return false
		default:
			rows, longest = rows+1, max(longest, len(line))
		}
	}
	return longest >= longerThanAWord || headers > 1 && rows >= headers-1 && rows > 1
}

func isFASTAComment(line []byte) bool { return len(line) == 0 || line[0] == ';' || line[0] == '#' }

// fasta emits the records of a FASTA file.
func (s *scan) fasta(c *content) error {
	r := fastaReader{s: s, record: &c.record, lines: s.newLineReader(c, s.maxRow()), fixed: c.labels, labels: s.newLabelReader(c.id)}
	parts := []string{headerColumn, descriptionColumn}
	chosen := s.labelChoices.among(parts, false)
	switch {
	case c.labels != nil: // the file lies in a class folder
	case len(chosen) == 1:
		r.column = parts[chosen[0].at]
	case s.Unlabelled:
	case !s.labelChoices.includes("label"):
		return s.errNoLabels(parts)
	case !isFASTAName(c.name) && c.size == unknownSize && extension(c.name) == "":
		return setting.Errorf("FASTA from a pipe has no file name to label it by; give %v", setting.LabelColumn.To(headerColumn))
	default:
		r.fixed = []string{tidyLabel(strings.TrimSuffix(path.Base(c.name), path.Ext(c.name)))}
	}
	return s.rows(c, r.next)
}

// A fastaReader joins lines into records.
type fastaReader struct {
	s      *scan
	record *Record
	lines  *lineReader
	// The labels come from column, or if that is "" they are fixed.
	column string
	fixed  []string
	labels *labelReader

	// header is the line that opened the next record, without its mark, and start
	// is its number. That is 0 where no record is open.
	header   string
	start    int
	offset   int64 // of that line
	sequence []byte
	ended    error
}

// next returns a record as [scan.rows] wants it. A record with a fault is read
// to its end, so that it is one bad row.
func (r *fastaReader) next() (Document, error) {
	header, start := r.header, r.start
	r.start, r.sequence, r.record.Start = 0, r.sequence[:0], r.offset
	var fault error
	for r.ended == nil && r.start == 0 {
		line, err := r.lines.next()
		line = bytes.TrimSpace(line)
		switch {
		case err != nil && !isBadRow(err):
			r.ended = err
		case hasPrefix(line, ">"):
			r.header, r.start = string(bytes.TrimSpace(line[1:])), r.lines.number
		case fault != nil:
		case err != nil:
			fault = err
		case isFASTAComment(line):
		case start == 0:
			fault = &badRow{r.lines.number, errors.New("no FASTA header, which starts with >, comes before this line")}
		default:
			fault = r.add(line)
		}
	}
	r.offset, r.record.End = r.lines.span()
	if r.start != 0 { // The last line read belongs to the next record.
		r.record.End = r.offset
	}
	switch {
	case r.ended != nil && (!isEnd(r.ended) || start == 0 && fault == nil):
		return Document{}, r.ended
	case start == 0 && fault == nil: // that was the file's first header
		return r.next()
	}
	d, err := r.document(header)
	if fault == nil && err != nil {
		fault = &badRow{start, err}
	}
	return d, fault
}

// add appends a line to the sequence, without its spaces and position numbers.
func (r *fastaReader) add(line []byte) error {
	if bytes.IndexByte(line, '>') >= 0 {
		return &badRow{r.lines.number, errors.New("a header starts inside the line, as if files were joined without a line break")}
	}
	for block := range bytes.FieldsSeq(line) {
		if len(block) == len(line) || len(bytes.Trim(block, "0123456789")) > 0 {
			r.sequence = append(r.sequence, block...)
		}
	}
	if int64(len(r.sequence)) > r.s.MaxText {
		return &badRow{r.lines.number, r.s.errTooLong()}
	}
	return nil
}

func (r *fastaReader) document(header string) (_ Document, err error) {
	d, description := Document{ID: header, Text: string(r.sequence), Labels: r.fixed}, ""
	if end := strings.IndexFunc(header, unicode.IsSpace); end >= 0 {
		d.ID, description = header[:end], strings.TrimSpace(header[end:])
	}
	switch {
	case r.column == headerColumn:
		d.Labels, err = r.labels.cell(header, false)
	case r.column == descriptionColumn:
		d.Labels, err = r.labels.cell(description, false)
	case description != "":
		d.Fields = []Field{{descriptionColumn, description}}
	}
	return d, err
}
