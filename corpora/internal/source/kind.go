package source

import (
	"bytes"

	"github.com/doccls/doccls/internal/base/jsonscan"
)

// A Kind is what a file's first bytes say that it is.
type Kind int

// The kinds of file.
const (
	Plain Kind = iota // none of the others; it may yet prove not to be text
	Model
	Tar
	Zip
	RichDocument // this and the next two come from [Opener.Recognize]
	RichDocuments
	RichTable
	gzipped // this and the rest are layers of compression
	zstandard
	bzipped
)

func (o *Opener) kindOf(name string, head []byte) Kind {
	switch {
	case HasPrefix(head, "\x1f\x8b\x08"):
		return gzipped
	case HasPrefix(head, "\x28\xb5\x2f\xfd"), len(head) > 3 && head[0]&0xf0 == 0x50 && HasPrefix(head[1:], "\x2a\x4d\x18"):
		return zstandard
	case HasPrefix(head, "BZh") && len(head) > 4 && HasPrefix(head[4:], "1AY&SY"):
		return bzipped
	case HasPrefix(head, "\x89DOCCLS\n"):
		return Model
	case isTar(name, head):
		return Tar
	}
	if o.Recognize != nil && (!o.Lines || notText(head, o.Encoding) != nil) {
		if kind := o.Recognize(name, head); kind != Plain {
			return kind
		}
	}
	if (HasPrefix(head, "PK\x03\x04") || HasPrefix(head, "PK\x05\x06")) && !isOffice(name, head) {
		return Zip
	}
	return Plain
}

// isTar knows an archive by its magic. The oldest ones, and empty ones, have
// only their name and their padding to show.
func isTar(name string, head []byte) bool {
	return len(head) >= 512 && (HasPrefix(head[257:], "ustar\x00") || HasPrefix(head[257:], "ustar  \x00") ||
		head[511] == 0 && Extension(name) == ".tar")
}

// isOffice says whether a zip file is a document rather than an archive.
func isOffice(name string, head []byte) bool {
	switch Extension(name) {
	case ".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub":
		return true
	}
	first := head[min(len(head), 30):] // the first member's name
	return HasPrefix(first, "[Content_Types].xml") || HasPrefix(first, "mimetypeapplication/")
}

// StartsObject says whether data starts like a JSON object whose first member is on the same line.
func StartsObject(data []byte) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(bytes.TrimPrefix(data, []byte(ByteOrderMark)), jsonscan.Space), []byte("{"))
	return ok && HasPrefix(bytes.TrimLeft(rest, " \t"), `"`)
}

// HasPrefix is bytes.HasPrefix for a string.
func HasPrefix(b []byte, prefix string) bool {
	return len(b) >= len(prefix) && string(b[:len(prefix)]) == prefix
}
