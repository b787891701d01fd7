// Package metrics scores answers against the true labels.
//
// A [Tally] judges the answers that were given. A [Ranking] judges the order in
// which confidences put documents and labels, whatever the thresholds.
package metrics
