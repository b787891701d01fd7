// Package serve answers with a model over HTTP.
//
// A request passes the guard, and its body is read whole before it takes one of
// the slots for work, so that a slow client holds up nobody. The work has the
// request's context, and keeps its slot until it has really stopped.
package serve
