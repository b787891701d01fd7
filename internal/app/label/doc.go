// Package label lets a person label a pile of documents in a browser, while a
// model learns from the answers and chooses what to ask next.
//
// [Run] is the way in. A session holds the pile and the answers, each of which is on disk before it
// is confirmed. Nothing that a key waits for trains: the page is served from the
// last model and its queue of questions, which are replaced in the background.
package label
