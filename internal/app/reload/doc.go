// Package reload keeps what a long-running job has loaded from a file, such as a
// model, up to date with that file. A damaged file never replaces a good one.
package reload
