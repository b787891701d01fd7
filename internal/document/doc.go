// Package document holds what every stage passes on: a [Document], and the
// [Schema] that says which parts of the data it was made from. It reads no file.
// Package corpora exports its types by alias.
package document
