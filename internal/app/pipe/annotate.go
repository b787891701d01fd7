package pipe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/base/jsonscan"
	"github.com/doccls/doccls/internal/base/output"
	stored "github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/shard"
)

// An outcome says what a string in annotate's reply is.
type outcome = byte

const (
	// answered is a row with its answer. For a table it is the answer alone.
	answered outcome = iota
	// rejected is {"cause", "row"}, with the line as a string. For a table it has the cause alone.
	rejected
	// blank is an empty string, for a line with no row.
	blank
)

// annotate classifies Spark's lines of JSON, and writes each answer into its row.
// It replies with a string and an outcome for each.
func (m *model) annotate(ctx context.Context, r *request) (reply, error) {
	if m.info.Regression != nil {
		return reply{}, fmt.Errorf("%w, which Spark needs; classify and filter work with it", stored.ErrNoClasses)
	}
	if m.expected.Vector != "" {
		return reply{}, fmt.Errorf("the model reads the vector column %q, and Spark passes only text; use classify", m.expected.Vector)
	}
	settings, err := bind(r.Settings, declareAnnotating)
	if err != nil {
		return reply{}, err
	}
	decider, err := settings.decider(m.Model, classifier.Policy{})
	if err != nil {
		return reply{}, err
	}
	offsets, text := r.next(), r.next()
	lines, err := cut(offsets, text)
	if err != nil {
		return reply{}, err
	}
	settings.rows.Table = r.Trimmed
	reader := shard.RowReader{RowFormat: settings.rows, Unlabelled: true, Expected: m.expected}
	b := make([]byte, 0, len(text)+64*len(lines))
	outcomes, ends := slices.Repeat([]outcome{blank}, len(lines)), make([]int64, len(lines)+1)
	err = reader.Read(lines, func(i int, doc corpora.Document, cause error) error {
		var decision classifier.Decision
		if cause == nil {
			decision = decider.DecideContext(ctx, doc)
			cause = errors.Unwrap(decision.Err)
		}
		if b = append(b, '{'); cause == nil {
			if !r.Trimmed {
				b = appendMembers(b, lines[i], decision.Labels != nil)
			}
			outcomes[i], b = answered, appendAnswer(b, decision.Answer)
		} else {
			outcomes[i], b = rejected, output.AppendJSONString(append(b, `"cause":`...), flags.Message(cause))
			if !r.Trimmed {
				b = output.AppendJSONString(append(b, `,"row":`...), string(lines[i]))
			}
		}
		b = append(b, '}')
		ends[i+1] = int64(len(b))
		return ctx.Err()
	})
	for i := range lines {
		ends[i+1] = max(ends[i], ends[i+1])
	}
	return reply{arrays: [][]byte{bytesOf(ends), b, outcomes}}, err
}

// renamed goes before the name of a row's own member that an answer also has.
const renamed = "input_"

// appendMembers appends those of a valid object, each with a comma after it. Names
// clash without case, as in Spark. One that already starts with the prefix gets
// another, so that no two become one.
func appendMembers(b, object []byte, multi bool) []byte {
	for _, m := range jsonscan.Inside(object[slices.Index(object, '{'):]) {
		name := strings.ToLower(m.Key())
		for strings.HasPrefix(name, renamed) {
			name = name[len(renamed):]
		}
		if b = append(b, '"'); name == "label" || name == "confidence" || name == "reason" || name == "labels" && multi {
			b = append(b, renamed...)
		}
		b = append(append(append(append(b, m.Name[1:]...), ':'), m.Value...), ',')
	}
	return b
}

func appendAnswer(b []byte, a classifier.Answer) []byte {
	if a.Reason == "" {
		b = output.AppendJSONString(append(b, `"label":`...), a.Label)
	} else {
		b = output.AppendJSONString(append(b, `"label":null,"reason":`...), string(a.Reason))
	}
	b = output.AppendJSONNumber(append(b, `,"confidence":`...), a.Confidence)
	if a.Labels == nil {
		return b
	}
	b = append(b, `,"labels":[`...)
	for i, label := range a.Labels {
		if i > 0 {
			b = append(b, ',')
		}
		b = output.AppendJSONString(b, label)
	}
	return append(b, ']')
}
