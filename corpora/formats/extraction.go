package formats

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/corpora/internal/charset"
	"github.com/doccls/doccls/internal/base/setting"
)

// An extraction is the reading of one document, with all that is nested in it.
// It gathers the text and counts against the limits.
type extraction struct {
	set *Set
	// decodeBytes is [corpora.File.Decode].
	decodeBytes func(b []byte, declared string) (string, error)
	// ocr is the language of scans, or "" if they are not to be read.
	ocr  string
	warn func(doubt error)
	limits
	text   pendingText
	fields []corpora.Field
	// nested counts the files met inside others.
	nested int
	// decoded counts the texts that depend on the reader's Encoding.
	decoded int
}

func newExtraction(s *Set, f corpora.File) *extraction {
	return &extraction{
		set: s, decodeBytes: f.Decode, warn: f.Warn, ocr: s.ocr.languageFor(f.OCR),
		limits: limits{life: s.life, maxText: f.MaxText, maxUnpacked: f.MaxUnpacked, maxDepth: f.MaxDepth},
		text:   pendingText{max: f.MaxText},
	}
}

func (x *extraction) document(in input) (corpora.Document, error) {
	if err := x.read(in); err != nil {
		return corpora.Document{}, err
	}
	text := strings.ToValidUTF8(string(bytes.TrimSpace(x.text.bytes)), "\uFFFD")
	return corpora.Document{Text: text, Fields: x.fields}, nil
}

// read adds the text of a file.
func (x *extraction) read(in input) error {
	var err error
	switch in.kind {
	case plainFile:
		err = x.plain(in.content, in.charset)
	case htmlFile:
		err = x.htmlFile(in.content, in.charset)
	case markdownFile:
		err = x.markdown(in.content, in.charset)
	case rtfFile:
		err = x.rtf(in.content)
	case mailFile, mboxMember:
		err = x.mail(in.content, in.kind == mboxMember)
	case emlxFile:
		err = x.emlx(in.content)
	case mboxIndex:
	case mboxFile:
		for message := range messages(in.content) {
			if failure := x.mail(message, true); failure != nil && !errors.Is(failure, errDeleted) {
				err = failure
				break
			}
		}
	case compoundFile:
		err = compoundCause(in.content)
	case photoFile:
		err = noText(setting.Errorf("an image in a format that OCR does not read; save it as JPEG, or name a converter with %v",
			converterFor("EXT")))
	case imageFile, tiffFile:
		err = noText(setting.Errorf("an image, not text; read it with %v", setting.OCR))
		if x.ocr != "" {
			err = x.readWhole(in)
		}
	default:
		err = x.readWhole(in)
	}
	if x.text.full {
		return x.tooMuchText()
	}
	return err
}

// readWhole adds the text of a file that cannot be read as a stream.
func (x *extraction) readWhole(in input) error {
	file, err := x.spool(in.content)
	if err != nil {
		return err
	}
	defer file.close()
	switch in.kind {
	case convertedFile:
		return x.convert(extension(in.name), file)
	case imageFile, tiffFile:
		return x.image(file, in.kind == tiffFile)
	case pdfFile:
		return x.pdf(file)
	case parquetFile:
		return x.parquetText(file)
	}
	return x.inside(func() error {
		return x.cached("zip", file, func() error { return x.zip(file) })
	})
}

// attached adds the text of a file that lies inside another.
func (x *extraction) attached(name string, content io.Reader, charset string) error {
	x.nested++
	return x.optional(name, func() error {
		in, err := x.set.open(name, content)
		if err != nil {
			return err
		}
		in.charset = charset
		return x.read(in)
	})
}

// fieldWords are how the field of an unread attachment words the settings that would read it.
var fieldWords = map[string]string{
	setting.Converters.Option: "extract", setting.OCR.Option: "ocr", setting.OCRLanguage.Option: "ocr-language",
}

// optional reads a part without which the document is still worth reading. Only
// a limit or a stop is an error: any other cause is recorded in a field.
func (x *extraction) optional(name string, read func() error) error {
	x.text.endLine()
	start := len(x.text.bytes)
	err := read()
	if _, isLimit := errors.AsType[limitError](err); isLimit || errors.Is(err, context.Canceled) {
		return fmt.Errorf("in %q: %w", name, err)
	}
	if err != nil {
		x.text.bytes = x.text.bytes[:start]
		// A kernel may read this field, so it has one wording for programs and the command.
		cause := name + ": " + setting.Reword(err, func(option string) string { return fieldWords[option] })
		x.fields = append(x.fields, corpora.Field{Name: "Unread-Attachment", Text: cause})
	}
	x.text.endLine()
	return nil
}

// plain adds text in a declared or unknown encoding.
func (x *extraction) plain(r io.Reader, charset string) error {
	text, err := x.decodeAll(r, charset)
	x.text.addString(strings.ReplaceAll(text, "\r\n", "\n"))
	return err
}

func (x *extraction) decodeAll(r io.Reader, charset string) (string, error) {
	b, err := x.readAll(r)
	if err != nil {
		return "", err
	}
	return x.decode(b, charset)
}

// decode turns bytes into text, by the charset declared for them if there is one.
func (x *extraction) decode(b []byte, declared string) (string, error) {
	x.decoded++
	switch name := strings.ToLower(declared); {
	case strings.HasSuffix(name, "utf-7"), name == "utf7":
		return string(decodeUTF7(b)), nil
	case strings.HasPrefix(name, "iso-2022-") && charset.Named(name) == nil:
		// These pass for ASCII.
		return "", fmt.Errorf("the charset %q is not supported", declared)
	}
	return x.decodeBytes(b, declared)
}

// table hands the rows of a file to emit.
func (x *extraction) table(f corpora.File, emit func(corpora.Row) error) error {
	in, err := x.set.open(f.Name, f.Content)
	if err != nil {
		return err
	}
	file, err := x.storedOrSpool(f.Stored, in.content)
	if err != nil {
		return err
	}
	defer file.close()
	if in.kind == parquetFile {
		return x.parquetRows(file, emit)
	}
	return x.inside(func() error { return x.workbookRows(file, emit) })
}

// addRow adds a table's row as a line of text.
func (x *extraction) addRow(row []string) error {
	for _, cell := range row {
		if cell != "" {
			x.text.endWord()
			x.text.addString(cell)
		}
	}
	x.text.endLine()
	if x.text.full {
		return x.tooMuchText()
	}
	return nil
}

// noText marks the cause for a sound file in which there is no text to be had.
func noText(cause error) error { return &corpora.NoTextError{Err: cause} }
