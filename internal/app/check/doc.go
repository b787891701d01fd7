// Package check tells from documents without labels whether a model has gone stale.
//
// Ordinary new documents are always a little stranger than held-out ones, and with
// enough of them any difference is significant. So each test asks for a large one: in
// the share that is unfamiliar, in the mean familiarity, or between a group of similar
// documents and the rest. The last finds a new kind that resembles a known class, of
// which few documents fall below the floor. docs/commands.md has the measured results.
package check
