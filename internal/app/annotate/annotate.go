// Package annotate classifies batches of JSON rows for the Spark driver, and
// writes each answer into its row.
//
// A batch is laid out as Arrow lays out a column of strings, so that the driver
// passes it on without looking at it. All numbers are little-endian:
//
//	request  rows (int32), rows+1 offsets from 0 (int32), the strings
//	reply    the same, and then one Outcome a row
package annotate

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/train/shard"
)

// An Outcome says what a reply's string is.
type Outcome = byte

// The outcomes.
const (
	// Answered is a row with its answer. For a table it is the answer alone.
	Answered Outcome = iota
	// Rejected is {"cause", "row"}, with the line as a string. For a table it
	// has the cause alone.
	Rejected
	// Blank is an empty string, for a line with no row.
	Blank
)

var errBatch = errors.New("not a batch of rows from the Spark driver of this release")

// Serve answers batches until its input ends.
func Serve(ctx context.Context, decider *classifier.Decider, format shard.RowFormat, in io.Reader, out io.Writer) error {
	s := server{decider: decider, rows: shard.RowReader{RowFormat: format, Unlabelled: true}}
	r := bufio.NewReader(in)
	for ctx.Err() == nil {
		if _, err := r.Peek(1); errors.Is(err, io.EOF) {
			return nil
		}
		lines, err := s.read(r)
		if err == nil {
			err = s.answer(ctx, lines)
		}
		if err == nil {
			_, err = out.Write(s.reply)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

type server struct {
	decider *classifier.Decider
	rows    shard.RowReader
	request bytes.Buffer
	reply   []byte
}

// read returns a batch's lines. The buffer grows as bytes arrive, so a false
// length allocates nothing.
func (s *server) read(r io.Reader) ([][]byte, error) {
	s.request.Reset()
	number := func(i int) int64 { return int64(binary.LittleEndian.Uint32(s.request.Bytes()[4*i:])) }
	if _, err := io.CopyN(&s.request, r, 4); err != nil {
		return nil, errBatch
	}
	n := int(number(0))
	if _, err := io.CopyN(&s.request, r, 4*int64(n+1)); err != nil {
		return nil, errBatch
	}
	if _, err := io.CopyN(&s.request, r, number(n+1)); err != nil {
		return nil, errBatch
	}
	lines, text := make([][]byte, n), s.request.Bytes()[4*(n+2):]
	for i := range lines {
		from, to := number(i+1), number(i+2)
		if from > to || to > int64(len(text)) {
			return nil, errBatch
		}
		lines[i] = text[from:to]
	}
	return lines, nil
}

func (s *server) answer(ctx context.Context, lines [][]byte) error {
	head := 4 * (len(lines) + 2)
	s.reply = append(s.reply[:0], make([]byte, head)...)
	outcomes, ends := slices.Repeat([]Outcome{Blank}, len(lines)), make([]int, len(lines))
	err := s.rows.Read(lines, func(i int, doc corpora.Document, cause error) error {
		var answer classifier.Answer
		if cause == nil {
			decision := s.decider.DecideContext(ctx, doc)
			answer, cause = decision.Answer, errors.Unwrap(decision.Err)
		}
		if outcomes[i] = Answered; cause == nil {
			s.reply = s.appendAnswer(s.reply, lines[i], answer)
		} else {
			outcomes[i], s.reply = Rejected, output.AppendJSONString(append(s.reply, `{"cause":`...), setting.WithFlags(cause))
			if !s.rows.Table {
				s.reply = output.AppendJSONString(append(s.reply, `,"row":`...), string(lines[i]))
			}
			s.reply = append(s.reply, '}')
		}
		ends[i] = len(s.reply) - head
		return ctx.Err()
	})
	if err == nil && len(s.reply) > math.MaxInt32 {
		err = errors.New("a batch of rows passes 2 GB; lower spark.sql.execution.arrow.maxRecordsPerBatch")
	}
	binary.LittleEndian.PutUint32(s.reply, uint32(len(lines)))
	end := 0
	for i := range ends {
		end = max(end, ends[i])
		binary.LittleEndian.PutUint32(s.reply[4*(i+2):], uint32(end))
	}
	s.reply = append(s.reply, outcomes...)
	return err
}

func (s *server) appendAnswer(b, line []byte, a classifier.Answer) []byte {
	if s.rows.Table {
		b = append(b, '{')
	} else {
		b = append(appendMembers(b, line, a.Labels != nil), ',')
	}
	if a.Reason == "" {
		b = output.AppendJSONString(append(b, `"label":`...), a.Label)
	} else {
		b = output.AppendJSONString(append(b, `"label":null,"reason":`...), string(a.Reason))
	}
	b = output.AppendJSONNumber(append(b, `,"confidence":`...), a.Confidence)
	if a.Labels != nil {
		b = append(b, `,"labels":[`...)
		for i, label := range a.Labels {
			if i > 0 {
				b = append(b, ',')
			}
			b = output.AppendJSONString(b, label)
		}
		b = append(b, ']')
	}
	return append(b, '}')
}
