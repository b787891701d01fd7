// Package pipe serves the Python package, its Spark driver included, over
// standard input and output. The protocol is private to one release.
//
// A request and its reply are each a list of the pieces of package frame. The
// first piece is JSON, and the others are arrays in the machine's own byte order.
// A list of strings, or of lists, is two arrays, as in Arrow: offsets from 0
// (int64), one more than there are rows, and then the items.
//
// The client sends nothing while it waits for a reply. So when the input ends the
// client is gone, or has given up, and the work stops.
//
// Python is a client and not a host of a shared library, because Go's runtime
// does not survive the fork that multiprocessing, joblib and gunicorn make.
package pipe
