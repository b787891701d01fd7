package table

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/document"
)

// The parts of a FASTA record that can be its label: the header, and what
// follows the header's first word.
const (
	headerColumn      = "header"
	descriptionColumn = "description"
)

// gaps are what an alignment puts between residues.
const gaps = "-.~"

// looksLikeFASTA says whether a file's first lines are headers and letters. A
// quotation above a one-word reply is not enough.
func looksLikeFASTA(lines [][]byte) bool {
	const longerThanAWord = 20
	notResidue := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !strings.ContainsRune("*"+gaps, r)
	}
	headers, rows, longest := 0, 0, 0
	for _, line := range lines {
		switch line = bytes.TrimPrefix(line, []byte(source.ByteOrderMark)); {
		case source.HasPrefix(line, ">"):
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

// A fastaReader joins lines into records.
type fastaReader struct {
	*table
	// The labels come from column, or if that is "" they are fixed.
	column string
	fixed  []string

	// The open record: its header without the mark, and that line's number, which
	// is 0 before the first. A record with a fault is read to its end, so that it
	// is one bad row.
	header   string
	line     int
	sequence []byte
	fault    error
}

func readFASTA(t *table) error {
	r := &fastaReader{table: t, fixed: t.file.Labels}
	if err := r.findLabels(); err != nil {
		return err
	}
	for lines := t.file.Lines(t.MaxRow()); ; {
		line, err := lines.Next()
		line = bytes.TrimSpace(line)
		header, isHeader := "", source.HasPrefix(line, ">")
		switch {
		case source.IsEnd(err):
			return r.flush()
		case source.IsBadRow(err):
			r.fault = cmp.Or(r.fault, err)
		case err != nil:
			return err
		case isHeader:
			header = string(bytes.TrimSpace(line[1:]))
		case r.fault == nil && !isFASTAComment(line):
			if err := r.add(line); err != nil {
				r.fault = &source.BadRow{Line: lines.Number, Err: err}
			}
		}
		start, end := lines.Span()
		if isHeader {
			if err := r.flush(); err != nil {
				return err
			}
			r.header, r.line, r.sequence, r.fault, t.record.Start = header, lines.Number, r.sequence[:0], nil, start
		}
		t.record.End = end
	}
}

func (r *fastaReader) findLabels() error {
	parts, name := []string{headerColumn, descriptionColumn}, r.file.Name
	switch chosen := r.want.labels.among(parts, false); {
	case r.fixed != nil: // the file lies in a class folder
	case len(chosen) == 1:
		r.column = parts[chosen[0].at]
	case r.Unlabelled:
	case !r.want.labels.includes("label"):
		return r.want.errNoLabels(parts)
	case r.file.IsPiped() && path.Ext(name) == "":
		return setting.Errorf("FASTA from a pipe has no file name to label it by; give %v", setting.LabelColumn.To(headerColumn))
	default:
		r.fixed = []string{tidyLabel(strings.TrimSuffix(path.Base(name), path.Ext(name)))}
	}
	return nil
}

// add appends a line to the sequence, without its spaces, position numbers and alignment gaps.
func (r *fastaReader) add(line []byte) error {
	if r.line == 0 {
		return errors.New("no FASTA header, which starts with >, comes before this line")
	}
	if bytes.IndexByte(line, '>') >= 0 {
		return errors.New("a header starts inside the line, as if files were joined without a line break")
	}
	before := len(r.sequence)
	for block := range bytes.FieldsSeq(line) {
		if len(block) == len(line) || len(bytes.Trim(block, "0123456789")) > 0 {
			r.sequence = append(r.sequence, block...)
		}
	}
	if bytes.ContainsAny(line, gaps) {
		added := slices.DeleteFunc(r.sequence[before:], func(c byte) bool { return strings.IndexByte(gaps, c) >= 0 })
		r.sequence = r.sequence[:before+len(added)]
	}
	if int64(len(r.sequence)) > r.MaxText {
		return r.ErrTooLong()
	}
	return nil
}

// flush emits the open record, if there is one.
func (r *fastaReader) flush() (err error) {
	if r.line == 0 && r.fault == nil {
		return nil
	}
	header := r.header
	d, description := document.Document{ID: header, Text: string(r.sequence), Labels: r.fixed}, ""
	if end := strings.IndexFunc(header, unicode.IsSpace); end >= 0 {
		d.ID, description = header[:end], strings.TrimSpace(header[end:])
	}
	switch {
	case r.column == headerColumn:
		d.Labels, err = r.labels.cell(header, otherColumn)
	case r.column == descriptionColumn:
		d.Labels, err = r.labels.cell(description, otherColumn)
	case description != "":
		d.Fields = []document.Field{{Name: descriptionColumn, Text: description}}
	}
	return r.put(d, r.line, cmp.Or(r.fault, r.labels.refuse(err)))
}
