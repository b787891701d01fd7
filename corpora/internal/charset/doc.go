// Package charset finds the encoding of text, by a name or from its bytes. The
// encodings are those of golang.org/x/text, and the guess is chardet's.
package charset
