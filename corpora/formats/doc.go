// Package formats takes the text out of PDF, office files, web pages and mail,
// and the rows out of XLSX and Parquet tables. Hand a [Set] to a
// [corpora.Reader], and such files become documents like any other:
//
//	set := formats.New(formats.Options{})
//	defer set.Close()
//	docs := corpora.Reader{Formats: set}.Open("paperwork/")
//
// A file is known by its content where that tells, and else by its extension.
// One that cannot be read, such as a scan without [Options.OCR], is an error that gives the cause.
//
// PDF is read by pdfium, run as WebAssembly with no access to files. It is
// started by the first PDF, which takes seconds unless [Options.CacheDir] holds
// the compiled engine from an earlier run.
//
// Markdown is read by goldmark, and Parquet by parquet-go. Mail and XLSX are read
// here, since the libraries for them did worse on the files of the tests:
//
//   - enmime 2.5 garbles base64 that is padded line by line, raw bytes in a
//     subject, and the charsets UTF-7 and cp949, and it refuses a part that has no header.
//   - excelize 2.11 drops a character that is escaped as a surrogate pair, and
//     it adds milliseconds to the start of every command.
package formats
