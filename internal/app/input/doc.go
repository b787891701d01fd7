// Package input opens the paths on a command line: "-" for standard input, and
// paths whose user has not said whether they are labelled, or a table of
// documents or one document. It does the same for an upload, and reads the
// thresholds that a flag and a request write alike. [Print] shows what was read.
package input
