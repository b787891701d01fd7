package filter

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/model"
)

// A Rule passes a row whose answer has one of the labels in Keep, if there are
// any, and none of those in Drop, and whose probability of each class in MinScores
// is at least that. With a regression, it passes one whose value lies within the
// bounds that are not nil.
type Rule struct {
	Keep, Drop         []string
	MinScores          map[string]float64
	MinValue, MaxValue *float64
}

// Scored lists the classes whose probabilities the rule needs.
func (r Rule) Scored() []string { return slices.Sorted(maps.Keys(r.MinScores)) }

// Labels lists all that the rule names.
func (r Rule) Labels() []string { return slices.Concat(r.Keep, r.Drop, r.Scored()) }

// Bounded reports whether the rule is about values.
func (r Rule) Bounded() bool { return r.MinValue != nil || r.MaxValue != nil }

// Check reports a label that the model does not have, or a rule for the other kind of model.
func (r Rule) Check(info classifier.Info) error {
	switch {
	case info.Regression == nil && r.Bounded():
		return errors.New("the model gives labels, and predicts no number; choose rows with --keep or --drop")
	case info.Regression != nil && len(r.Labels()) > 0:
		return fmt.Errorf("%w; choose rows with --min-value or --max-value", model.ErrNoClasses)
	}
	for _, label := range r.Labels() {
		if !slices.Contains(info.Labels, label) {
			return &classifier.UnknownLabelError{Label: label, Known: info.Labels}
		}
	}
	return nil
}

// passes is false for a row that could not be read, since nothing is known of it.
func (r Rule) passes(d *classifier.Decision) bool {
	if r.Bounded() {
		e := d.Estimate
		return e != nil && (r.MinValue == nil || e.Value >= *r.MinValue) && (r.MaxValue == nil || e.Value <= *r.MaxValue)
	}
	if slices.ContainsFunc(d.Scores, func(c classifier.Candidate) bool { return c.Confidence < r.MinScores[c.Label] }) {
		return false
	}
	return d.Err == nil && (len(r.Keep) == 0 || hasAny(&d.Answer, r.Keep)) && !hasAny(&d.Answer, r.Drop)
}

func hasAny(a *classifier.Answer, labels []string) bool {
	if a.Labels == nil {
		return a.Reason == "" && slices.Contains(labels, a.Label)
	}
	return slices.ContainsFunc(a.Labels, func(label string) bool { return slices.Contains(labels, label) })
}
