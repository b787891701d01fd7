package corpora

import (
	"archive/tar"
	"bytes"
	"encoding/binary"
	"io"
)

// The fields of a ustar header, as POSIX places them.
const (
	tarBlock    = 512
	tarMode     = 100
	tarSize     = 124
	tarTime     = 136
	tarChecksum = 148
	tarType     = 156
	tarMagic    = 257
	tarPrefix   = 345
)

// A ustarReader is a tar.Reader that reads the headers of ordinary files and
// folders itself, since archive/tar spends longer on one than a short text takes
// to unpack. From the first header of any other kind on, archive/tar does the work.
type ustarReader struct {
	in            *buffer
	left, padding int64 // of the present member
	header        tar.Header
	general       *tar.Reader
}

// next is like tar.Reader.Next. Only the name, size, mode and type are sure to
// be set, and only until the next call.
func (u *ustarReader) next() (*tar.Header, error) {
	if u.general != nil {
		return u.general.Next()
	}
	if u.left > 0 {
		if _, err := io.Copy(io.Discard, u); err != nil {
			return nil, err
		}
	}
	if int64(len(u.in.peek(u.padding))) < u.padding {
		return nil, u.in.err
	}
	u.in.pos += int(u.padding)
	if block := u.in.peek(tarBlock); len(block) < tarBlock || !parseUstar((*[tarBlock]byte)(block), &u.header) {
		u.general = tar.NewReader(u.in)
		return u.general.Next()
	}
	u.in.pos += tarBlock
	u.left, u.padding = u.header.Size, -u.header.Size&(tarBlock-1)
	return &u.header, nil
}

// Read reads the present member.
func (u *ustarReader) Read(p []byte) (int, error) {
	switch {
	case u.general != nil:
		return u.general.Read(p)
	case u.left == 0:
		return 0, io.EOF
	}
	n, err := u.in.Read(p[:min(int64(len(p)), u.left)])
	if u.left -= int64(n); isEnd(err) && u.left > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// parseUstar reads an undamaged header, in the POSIX or the GNU form, of a file
// or folder whose name fits the first field. It reports false for any other.
func parseUstar(b *[tarBlock]byte, h *tar.Header) bool {
	if magic := b[tarMagic:]; !hasPrefix(magic, "ustar\x0000") && !hasPrefix(magic, "ustar  \x00") || b[tarPrefix] != 0 {
		return false
	}
	sum := sumBytes(b) + (tarType-tarChecksum)*' ' // The checksum counts itself as spaces.
	for _, c := range b[tarChecksum:tarType] {
		sum -= int64(c)
	}
	name, _, _ := bytes.Cut(b[:tarMode], []byte{0})
	*h = tar.Header{Name: string(name), Typeflag: b[tarType], Mode: octal(b[tarMode:][:8]), Size: octal(b[tarSize:tarTime])}
	return octal(b[tarChecksum:tarType]) == sum && h.Mode >= 0 &&
		(h.Typeflag == tar.TypeReg && h.Size >= 0 || h.Typeflag == tar.TypeDir && h.Size == 0)
}

// sumBytes adds eight bytes at a time, into four sums of 16 bits.
func sumBytes(b *[tarBlock]byte) int64 {
	const even = 0x00ff00ff00ff00ff
	var sums uint64
	for at := 0; at < tarBlock; at += 8 {
		word := binary.LittleEndian.Uint64(b[at:])
		sums += word&even + word>>8&even
	}
	return int64(sums&0xffff + sums>>16&0xffff + sums>>32&0xffff + sums>>48)
}

// octal returns the number in a header's field, or -1 if it is written otherwise.
func octal(field []byte) (n int64) {
	for _, c := range bytes.Trim(field, " \x00") {
		if c < '0' || c > '7' {
			return -1
		}
		n = n<<3 | int64(c-'0')
	}
	return n
}
