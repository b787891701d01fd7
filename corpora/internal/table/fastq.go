package table

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/doccls/doccls/corpora/internal/source"
)

// looksLikeFASTQ says whether lines start with a whole read.
func looksLikeFASTQ(lines [][]byte) bool {
	return len(lines) >= 3 && lines[0][0] == '@' && lines[2][0] == '+' && !bytes.ContainsAny(lines[1], " \t") &&
		(len(lines) == 3 && len(lines[1]) > source.HeadSize/4 || len(lines) > 3 && len(lines[3]) == len(lines[1]))
}

// readFASTQ emits each read as a FASTA record, without its qualities. One that is
// not four lines ends the file, since any line of qualities may pass for a header.
func readFASTQ(t *table) error {
	r := &fastaReader{table: t, fixed: t.file.Labels}
	if err := r.findLabels(); err != nil {
		return err
	}
	lines := t.file.Lines(t.MaxRow())
	for part := 0; ; part = (part + 1) % 4 {
		line, err := lines.Next()
		for part == 0 && err == nil && len(bytes.TrimSpace(line)) == 0 {
			line, err = lines.Next()
		}
		switch line = bytes.TrimSpace(line); {
		case source.IsEnd(err) && part > 0:
			return source.Damaged(err)
		case err != nil:
			return err
		case part == 0 && line[0] == '@':
			r.header, r.line, r.sequence = string(line[1:]), lines.Number, r.sequence[:0]
			t.record.Start, _ = lines.Span()
		case part == 1:
			r.sequence = append(r.sequence, line...)
		case part == 2 && source.HasPrefix(line, "+"):
		case part == 3 && len(line) == len(r.sequence):
			_, t.record.End = lines.Span()
			if err := r.flush(); err != nil {
				return err
			}
		default:
			return fmt.Errorf("line %d: a read of FASTQ is four lines: @ and its name, the sequence, +, and a quality for each letter", lines.Number)
		}
	}
}

func refuseSequences(*table) error {
	return errors.New("sequences in a format that is not read; convert them to FASTA")
}
