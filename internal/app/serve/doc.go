// Package serve answers with a model over HTTP.
//
// A request passes the guard, and its body is read whole before it takes one of
// the slots for work, so that a slow client holds up nobody. The work then runs
// on a goroutine of its own, which keeps the slot until it ends, even if the
// request has timed out by then.
package serve
