package formats

import (
	"bytes"
	"errors"
	"io"

	"github.com/doccls/doccls/internal/base/setting"
)

// compoundCause says why a compound file, the container of Office before 2007,
// is not read. The names of its streams tell what it is.
func compoundCause(r io.Reader) error {
	content, err := io.ReadAll(io.LimitReader(r, maxInMemory))
	if err != nil {
		return err
	}
	has := func(stream string) bool {
		var utf16 []byte
		for _, c := range []byte(stream) {
			utf16 = append(utf16, c, 0)
		}
		return bytes.Contains(content, utf16)
	}
	what, newer, ext := "an old Microsoft Office file", "a newer format", "EXT"
	switch {
	case has("__substg1.0_"):
		what, newer, ext = "an Outlook message (.msg)", ".eml", "msg"
	case has("EncryptedPackage"):
		return errPassword
	case has("PowerPoint Document"):
		what, newer, ext = "a PowerPoint 97-2003 file (.ppt)", ".pptx", "ppt"
	case has("WordDocument"):
		what, newer, ext = "a Word 97-2003 file (.doc)", ".docx", "doc"
	case has("Workbook"):
		what, newer, ext = "an Excel 97-2003 file (.xls)", ".xlsx", "xls"
	}
	return noText(setting.Errorf("%s, which is not supported; save it as %s, or name a converter with %v",
		what, newer, converterFor(ext)))
}

var errPassword = noText(errors.New("locked with a password; save a copy without one"))
