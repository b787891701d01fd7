package source

import (
	"errors"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/doccls/doccls/corpora/internal/charset"
)

// sampleSize is how many bytes decide whether a file is text.
const sampleSize = 512

// isControl marks the bytes that no text has many of.
var isControl = func() (set [256]bool) {
	for c := range ' ' {
		set[c] = !strings.ContainsRune("\a\b\t\n\v\f\r\x1a\x1b", c)
	}
	return set
}()

// notText says what a file is, from its start, if it is not text.
func notText(head []byte, given encoding.Encoding) error {
	if err := knownBinary(head); err != nil {
		return err
	}
	sample := head[:min(len(head), sampleSize)]
	if !manyControls(sample) {
		return nil
	}
	// UTF-16 is full of zero bytes until it is decoded.
	if e := charset.Evident(head, given); e != nil && !manyControls([]byte(charset.Decode(e, sample))) {
		return nil
	}
	return errBinary
}

// manyControls asks for one control in twenty bytes. Random bytes have one in eleven.
func manyControls(sample []byte) bool {
	controls := 0
	for _, c := range sample {
		if isControl[c] {
			controls++
		}
	}
	return controls >= 4 && controls*20 >= len(sample)
}

// A NoTextError is the cause for skipping a sound file in which there is no text to be had.
type NoTextError struct{ Err error }

func (e *NoTextError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *NoTextError) Unwrap() error { return e.Err }

var errBinary error = &NoTextError{errors.New("binary data, not text")}

// knownBinary names the common formats that no text starts like.
func knownBinary(head []byte) error {
	for i := range magics {
		if m := &magics[i]; len(head) > m.offset && head[m.offset] == m.magic[0] && HasPrefix(head[m.offset:], m.magic) {
			return &NoTextError{errors.New(m.cause)}
		}
	}
	return nil
}

var magics = [...]struct {
	offset       int
	magic, cause string
}{
	{0, "\x89PNG", "a PNG image, not text"},
	{0, "\xff\xd8\xff", "a JPEG image, not text"},
	{0, "GIF87a", "a GIF image, not text"},
	{0, "GIF89a", "a GIF image, not text"},
	{0, "II*\x00", "a TIFF image, not text"},
	{0, "MM\x00*", "a TIFF image, not text"},
	{8, "WEBPVP8", "a WebP image, not text"},
	{3, "\x18ftyp", "a photo or video, not text"},
	{0, "\x7fELF", "a program, not text"},
	{0, "\xfd7zXZ\x00", "compressed with xz; unpack it first"},
	{0, "7z\xbc\xaf", "a 7z archive; unpack it first"},
	{0, "Rar!\x1a\x07", "a RAR archive; unpack it first"},
	{0, "\xd0\xcf\x11\xe0", "an old or locked Office file, not text"},
	{0, "%PDF-", "a PDF, which needs a Reader with Formats"},
	{0, "PK\x03\x04", "an office file, which needs a Reader with Formats"},
}
