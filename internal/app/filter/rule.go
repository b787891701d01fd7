package filter

import (
	"slices"

	"github.com/doccls/doccls/classifier"
)

// A Rule passes a row whose answer has one of the labels in Keep, if there are
// any, and none of those in Drop.
type Rule struct{ Keep, Drop []string }

// Check reports a label that the model does not have.
func (r Rule) Check(info classifier.Info) error {
	for _, label := range slices.Concat(r.Keep, r.Drop) {
		if !slices.Contains(info.Labels, label) {
			return &classifier.UnknownLabelError{Label: label, Known: info.Labels}
		}
	}
	return nil
}

// passes is false for a row that could not be read, since nothing is known of it.
func (r Rule) passes(d *classifier.Decision) bool {
	return d.Err == nil && (len(r.Keep) == 0 || hasAny(&d.Answer, r.Keep)) && !hasAny(&d.Answer, r.Drop)
}

func hasAny(a *classifier.Answer, labels []string) bool {
	if a.Labels == nil {
		return a.Reason == "" && slices.Contains(labels, a.Label)
	}
	return slices.ContainsFunc(a.Labels, func(label string) bool { return slices.Contains(labels, label) })
}
