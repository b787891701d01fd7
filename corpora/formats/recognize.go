package formats

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/doccls/doccls/corpora/internal/source"
)

// headSize is how much of a file is looked at to tell its kind.
const headSize = source.HeadSize

// A kind is a way of reading a file.
type kind int

const (
	plainFile kind = iota
	convertedFile
	pdfFile
	officeFile // OOXML, OpenDocument or EPUB: the zip's directory tells which
	workbookFile
	zipFile
	parquetFile
	rtfFile
	htmlFile
	markdownFile
	mailFile
	emlxFile
	mboxFile
	mboxMember
	mboxIndex    // Thunderbird's, which holds no document
	compoundFile // the container of .doc, .xls, .ppt and .msg
	tiffFile
	imageFile // in another format that Tesseract reads
	photoFile // HEIF or AVIF
)

// An input is a file whose kind is known and of which nothing is consumed.
type input struct {
	name    string
	kind    kind
	content *bufio.Reader
	charset string // that came with it, if any
}

func (s *Set) open(name string, r io.Reader) (input, error) {
	content := bufio.NewReaderSize(r, headSize)
	head, err := content.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return input{}, err
	}
	return input{name: name, kind: s.identify(name, head), content: content}, nil
}

// extension returns a name's extension in lower case and without its dot,
// looking through the suffix of a compressed file.
func extension(name string) string { return strings.TrimPrefix(source.Extension(name), ".") }

func starts(b []byte, prefix string) bool { return source.HasPrefix(b, prefix) }

func startsFold(b []byte, prefix string) bool {
	return len(b) >= len(prefix) && strings.EqualFold(string(b[:len(prefix)]), prefix)
}

const utf8BOM = source.ByteOrderMark

// identify goes by the user's converters, then by a signature, then by the
// extension of a format that has no signature, and last by the look of the text.
func (s *Set) identify(name string, head []byte) kind {
	ext := extension(name)
	if _, ok := s.converter(ext); ok {
		return convertedFile
	}
	text := bytes.TrimLeft(bytes.TrimPrefix(head, []byte(utf8BOM)), " \t\r\n")
	switch {
	case starts(text, "%PDF-"), ext == "pdf" && bytes.Contains(head[:min(len(head), 1024)], []byte("%PDF-")):
		return pdfFile
	case starts(head, "PK\x03\x04"):
		return identifyZip(ext, head)
	case starts(head, "PAR1\x15"), ext == "parquet" && (starts(head, "PAR1") || starts(head, "PARE")):
		return parquetFile
	case starts(text, `{\rtf`):
		return rtfFile
	case starts(head, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"):
		return compoundFile
	case starts(head, "II*\x00"), starts(head, "MM\x00*"):
		return tiffFile
	case isImage(head):
		return imageFile
	case len(head) >= 12 && head[0] == 0 && (starts(head[4:], "ftyphei") || starts(head[4:], "ftypavif")):
		return photoFile
	}
	switch ext {
	case "html", "htm", "xhtml":
		return htmlFile
	case "md", "markdown":
		return markdownFile
	case "eml", "mht", "mhtml":
		return mailFile
	case "emlx":
		return emlxFile
	case "mbox", "mbx":
		if starts(text, "From ") {
			return mboxFile
		}
		return mailFile
	}
	switch {
	case starts(text, "// <!-- <mdb:mork"):
		return mboxIndex
	case looksLikeHTML(text):
		return htmlFile
	case inMaildir(name) && isHeaderLine(text):
		return mailFile
	case isEnvelope(text) && isHeaderLine(text[bytes.IndexByte(text, '\n')+1:]):
		return mboxFile
	case needsMailDecoding(text, len(head) == headSize):
		return mailFile
	}
	return plainFile
}

func isImage(head []byte) bool {
	const jpeg2000 = "\x00\x00\x00\x0cjP  \r\n\x87\n"
	for _, signature := range [...]string{"\x89PNG\r\n", "\xff\xd8\xff", "GIF87a", "GIF89a", jpeg2000} {
		if starts(head, signature) {
			return true
		}
	}
	if len(head) < 12 {
		return false
	}
	isNetpbm := head[0] == 'P' && '4' <= head[1] && head[1] <= '6' && head[2] == '\n' && !utf8.Valid(head[:len(head)-1]) &&
		(isDigit(head[3]) || head[3] == '#')
	return isNetpbm || starts(head, "RIFF") && starts(head[8:], "WEBP") || starts(head, "BM") && starts(head[6:], "\x00\x00\x00\x00")
}

// identifyZip tells an office file from an ordinary archive by the name of its
// first entry, and a workbook from the others by the names that follow.
func identifyZip(ext string, head []byte) kind {
	first := zipEntryName(head)
	isPart := strings.HasSuffix(first, ".xml") || strings.HasSuffix(first, ".rels")
	folder, _, _ := strings.Cut(first, "/")
	found := zipFile
	switch folder {
	case "mimetype", "[Content_Types].xml", "_rels", "docProps":
		found = officeFile
	case "word", "ppt", "xl", "customXml":
		if isPart {
			found = officeFile
		}
	}
	switch ext {
	case "xlsx", "xlsm", "xltx":
		found = workbookFile
	case "docx", "docm", "dotx", "pptx", "pptm", "ppsx", "odt", "odp", "ods", "epub":
		found = officeFile
	}
	for rest := head; found != zipFile; rest = rest[4:] {
		i := bytes.Index(rest, []byte("PK\x03\x04"))
		if i < 0 {
			break
		}
		rest = rest[i:]
		switch folder, _, _ := strings.Cut(zipEntryName(rest), "/"); folder {
		case "xl":
			return workbookFile
		case "word", "ppt", "mimetype":
			return officeFile
		}
	}
	return found
}

// zipEntryName returns the name in the local header that b starts with.
func zipEntryName(b []byte) string {
	const nameLengthAt, nameAt = 26, 30
	if len(b) < nameAt {
		return ""
	}
	return string(b[nameAt:min(len(b), nameAt+int(binary.LittleEndian.Uint16(b[nameLengthAt:])))])
}

func looksLikeHTML(text []byte) bool {
	for starts(text, "<?xml") || starts(text, "<!--") {
		_, text, _ = bytes.Cut(text, []byte(">"))
		text = bytes.TrimLeft(text, " \t\r\n")
	}
	return startsFold(text, "<!doctype html") || startsFold(text, "<html>") ||
		startsFold(text, "<html") && len(text) > 5 && text[5] <= ' '
}

// inMaildir reports whether a file lies in cur or new under the kind of name
// that delivery gives it: the time in seconds, a dot, and more.
func inMaildir(name string) bool {
	dir, file := path.Split(name)
	if parent := path.Base(dir); parent != "cur" && parent != "new" {
		return false
	}
	rest := strings.TrimLeft(file, "0123456789")
	return len(file)-len(rest) >= 9 && len(rest) > 1 && (rest[0] == '.' || rest[0] == '_')
}

// needsMailDecoding reports whether text opens with a mail's header and would
// be misread as plain text. A plain message or news post is better left whole.
// cut says that the file goes on after text.
func needsMailDecoding(text []byte, cut bool) bool {
	var isMail, encoded, delivered bool
	for line := range bytes.Lines(text) {
		switch {
		case line[0] == '\n' || line[0] == '\r':
			return isMail && encoded
		case line[0] == ' ' || line[0] == '\t':
		case !isHeaderLine(line) && line[len(line)-1] == '\n':
			return false
		case startsFold(line, "from:"), startsFold(line, "subject:"):
			isMail = true
			encoded = encoded || bytes.Contains(line, []byte("=?")) && bytes.Contains(line, []byte("?="))
		case startsFold(line, "mime-version:"):
			isMail = true
		case startsFold(line, "received:"):
			delivered = true
		case startsFold(line, "content-type:"), startsFold(line, "content-transfer-encoding:"):
			value := bytes.TrimLeft(line[bytes.IndexByte(line, ':')+1:], " \t")
			for _, sign := range [...]string{"multipart/", "message/", "application/", "text/html", "base64", "quoted-printable"} {
				encoded = encoded || startsFold(value, sign)
			}
		}
	}
	// Only the mail system writes a header that outruns the head.
	return isMail && encoded || cut && delivered
}
