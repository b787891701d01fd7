package pipe

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/inspect"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/train/plan"
)

var errRidge = errors.New("ridge predicts numbers; use doccls.Regressor")

// train replies with the summary that the command prints, and the model's file.
func (s *Session) train(ctx context.Context, r *request) (reply, error) {
	began := time.Now()
	docs, err := r.documents()
	if err != nil || len(r.Tables) == 0 {
		return reply{}, errProtocol
	}
	for role, rows := range docs {
		for i := range rows {
			rows[i].ID = "row " + strconv.Itoa(i) + " of " + role
		}
	}
	opts, err := r.options(r.Settings, docs)
	if err != nil {
		return reply{}, r.blame(err, docs)
	}
	// Opened here, an encoder that cannot be had is its parameter's fault.
	for _, e := range [][2]string{{"embed", opts.Embed}, {"teacher", opts.Teacher}} {
		if e[1] == "" {
			continue
		}
		s.report(classifier.Progress{Stage: "fetching the encoder"})
		if _, err := embedding.Open(ctx, embedding.Identity{Name: e[1]}); err != nil {
			return reply{}, parameterError{e[0], err}
		}
	}
	if opts.Progress = s.report; s.BeforeTraining != nil {
		s.BeforeTraining(opts.Memory)
	}
	m, err := classifier.Train(ctx, corpora.Slice(docs["X"]), opts)
	if err != nil {
		return reply{}, err
	}
	var summary, file bytes.Buffer
	_, _ = m.WriteTo(&file) // A buffer takes all.
	err = inspect.Training{Info: m.Info(), Options: opts, Took: time.Since(began)}.Print(render.Screen{W: &summary, Format: output.FormatJSON})
	answer := reply{Result: summary.Bytes(), arrays: [][]byte{file.Bytes()}}
	for _, warning := range m.Warnings() {
		answer.Warnings = append(answer.Warnings, inPython(warning))
	}
	return answer, err
}

func (r *request) options(settings map[string][]string, docs map[string][]corpora.Document) (classifier.Options, error) {
	opts, err := bind(settings, declareTraining)
	if err != nil {
		return opts, err
	}
	opts.Kernel, opts.Schema = plan.KernelNamed(opts.Kernel), r.Tables[0].schema(r.Numbers)
	if pile, ok := docs["unlabelled"]; ok {
		opts.Unlabelled = corpora.Slice(pile)
	}
	if recent, ok := docs["validate"]; ok {
		opts.Validate = corpora.Slice(recent)
	}
	if opts.Learner == classifier.Ridge && !r.Numbers {
		return opts, parameterError{"learner", errRidge}
	}
	return opts, opts.Check()
}

// blame names the setting without which the options would not have this fault.
func (r *request) blame(fault error, docs map[string][]corpora.Document) error {
	for _, key := range slices.Sorted(maps.Keys(r.Settings)) {
		others := maps.Clone(r.Settings)
		delete(others, key)
		if _, err := r.options(others, docs); err == nil || err.Error() != fault.Error() {
			return parameterError{key, fault}
		}
	}
	return fault
}
