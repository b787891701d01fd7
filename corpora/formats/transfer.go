package formats

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"io"
	"strings"
)

// transferDecoder undoes a Content-Transfer-Encoding. The standard library's
// decoders stop at a stray byte or a long line, and real mail has both.
func transferDecoder(name string, r io.Reader) io.Reader {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "base64":
		return base64.NewDecoder(base64.RawStdEncoding, &base64Digits{r: r})
	case "quoted-printable":
		return quotedPrintable{bufio.NewReader(r)}
	}
	return r
}

// base64Digits drops every byte outside the alphabet, as RFC 2045 asks, and
// ends at the padding, after which a mailing list may have put its footer.
type base64Digits struct {
	r      io.Reader
	digits int
	ended  bool
}

func (b *base64Digits) Read(p []byte) (kept int, err error) {
	for kept == 0 && err == nil && !b.ended && len(p) > 0 {
		var n int
		n, err = b.r.Read(p)
		for _, c := range p[:n] {
			if isLetter(c) || isDigit(c) || c == '+' || c == '/' {
				p[kept] = c
				kept++
			} else if b.ended = c == '='; b.ended {
				break
			}
		}
	}
	b.digits += kept
	if kept == 0 && len(p) > 0 && (b.ended || err == io.EOF) {
		if b.digits%4 == 1 { // cut short in the middle of a byte
			p[0], b.digits = 'g', 0
			return 1, nil
		}
		return 0, io.EOF
	}
	if err == io.EOF {
		err = nil
	}
	return kept, err
}

// quotedPrintable leaves an equals sign that starts no escape as it is.
type quotedPrintable struct{ r *bufio.Reader }

func (q quotedPrintable) Read(p []byte) (n int, err error) {
	for n < len(p) {
		if p[n], err = q.r.ReadByte(); err != nil {
			return n, err
		}
		if p[n] == '=' {
			ahead, _ := q.r.Peek(16)
			if rest := bytes.TrimLeft(ahead, " \t\r"); len(ahead) == 0 || starts(rest, "\n") {
				_, _ = q.r.Discard(len(ahead) - len(rest) + min(len(rest), 1))
				continue
			}
			var decoded [1]byte
			if got, _ := hex.Decode(decoded[:], ahead[:min(len(ahead), 2)]); got == 1 {
				p[n] = decoded[0]
				_, _ = q.r.Discard(2)
			}
		}
		n++
	}
	return n, nil
}
