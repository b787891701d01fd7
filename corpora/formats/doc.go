// Package formats takes the text out of PDF, office files, web pages and mail,
// and the rows out of XLSX and Parquet tables. Hand a [Set] to a
// [corpora.Reader], and such files become documents like any other:
//
//	set := formats.New(formats.Options{})
//	defer set.Close()
//	docs := corpora.Reader{Formats: set}.Open("paperwork/")
//
// A file is known by its content where that tells, and else by its extension.
// One that cannot be read, such as a scan, is an error that gives the cause.
//
// PDF is read by pdfium, run as WebAssembly with no access to files. It is
// started by the first PDF, which takes seconds unless [Options.CacheDir] holds
// the compiled engine from an earlier run.
package formats
