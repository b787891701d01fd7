package source

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/corpora/internal/charset"
	"github.com/doccls/doccls/internal/base/setting"
)

// ByteOrderMark is the one of UTF-8.
const ByteOrderMark = "\ufeff"

// An EncodingGuess is the doubt about bytes that are not valid UTF-8.
type EncodingGuess struct {
	Encoding string
	message  error
}

func (g *EncodingGuess) Error() string { return g.message.Error() }

// Unwrap returns the message, which names the setting.
func (g *EncodingGuess) Unwrap() error { return g.message }

// assume says that something in the file is taken to be in e, and returns e.
func (f *File) assume(what string, e encoding.Encoding) encoding.Encoding {
	name := charset.Name(e)
	f.Warn(&EncodingGuess{name, setting.Errorf(
		"%s is not valid UTF-8, so it and any like it are read as %s; if that guess is wrong, give %v", what, name, setting.Encoding)})
	return e
}

// Text returns the rest of a plain file, or says why it is not a document's text.
func (f *File) Text() (string, error) {
	given := f.opener.Encoding
	if f.transcoded {
		given = unicode.UTF8
	}
	if err := notText(f.Unread(), given); err != nil {
		return "", err
	}
	if most := f.opener.MaxText; f.size > most || int64(len(f.Peek(most+1))) > most {
		return "", f.opener.ErrTooLong()
	}
	if err := f.Failure(); err != nil {
		return "", err
	}
	return f.decode(f.Unread(), given), nil
}

// Decode turns a part of the file into text, by the charset that it declares, if any.
func (f *File) Decode(b []byte, declared string) (string, error) {
	given := f.opener.Encoding
	if given == nil && declared != "" {
		// Mail often claims ASCII or UTF-8 and holds something else.
		given = charset.Named(declared)
		if given == unicode.UTF8 || strings.HasSuffix(strings.ToLower(declared), "ascii") {
			given = nil
		}
	}
	if err := notText(b, given); err != nil {
		return "", err
	}
	return f.decode(b, given), nil
}

func (f *File) decode(b []byte, given encoding.Encoding) string {
	e := charset.Evident(b, given)
	if (e == nil || e == unicode.UTF8) && utf8.Valid(b) {
		text := f.held // rather than a second copy of a whole archive
		if text != string(b) {
			text = string(b)
		}
		return strings.TrimPrefix(text, ByteOrderMark)
	}
	if e == nil {
		e = f.assume("the text", charset.Guess(b))
	}
	return strings.TrimPrefix(charset.Decode(e, b), ByteOrderMark)
}

// AsText says what a plain file is if it is not text. Otherwise it turns the
// stream into UTF-8 where its encoding is evident. [Lines] decodes the others.
func (f *File) AsText() error {
	if f.transcoded {
		return nil
	}
	// One of many lines may hold anything.
	if err := notText(f.Unread(), f.opener.Encoding); err != nil && (!f.opener.Lines || err != errBinary) { //nolint:errorlint // It is not wrapped.
		return err
	}
	e := charset.Evident(f.Unread(), f.opener.Encoding)
	if e == nil {
		return nil
	}
	if f.transcoded = true; e != unicode.UTF8 {
		f.push(transform.NewReader(f.Buffer, e.NewDecoder()))
		f.size = unknownSize
	}
	if HasPrefix(f.peekBreak(len(ByteOrderMark)), ByteOrderMark) {
		f.pos += len(ByteOrderMark)
	}
	return nil
}

// memberName decodes the name of an archive's member. One that is not UTF-8 is
// in the given encoding, or if that is nil in the format's usual one.
func (f *File) memberName(stored string, given, usual encoding.Encoding) string {
	if utf8.ValidString(stored) {
		return stored
	}
	if given == nil || strings.HasPrefix(charset.Name(given), "utf-") {
		given = f.assume("a member's name", usual)
	}
	return charset.Decode(given, []byte(stored))
}

// CleanName returns a file's name as UTF-8 in NFC, so that it is the same from
// every file system.
func CleanName(name string) string {
	if !utf8.ValidString(name) {
		name = charset.Decode(charmap.Windows1252, []byte(name))
	}
	return norm.NFC.String(name)
}
