package source

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/doccls/doccls/internal/base/bytesize"
	"github.com/doccls/doccls/internal/base/setting"
)

// usualWindow is the most that the zstd command accepts unasked.
const usualWindow = 128 << 20

// decompress takes off one layer.
func (f *File) decompress() error {
	var r io.Reader
	switch packed := bufio.NewReaderSize(f.Buffer, bufferSize); f.Kind {
	case gzipped:
		z, err := gzip.NewReader(packed)
		if err != nil {
			return Damaged(err)
		}
		z.Multistream(false)
		r = gzipMembers{z, packed}
	case zstandard:
		window, err := f.zstdWindow()
		if err != nil {
			return err
		}
		z, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window))
		if err != nil {
			return Damaged(err)
		}
		f.closers = append(f.closers, z.Close)
		r = z
	default:
		r = bzipStreams{bzip2.NewReader(packed), packed}
	}
	f.push(unpacking{r, f.budget})
	f.Name, f.Stored, f.size, f.held = unpackedName(f.Name), nil, unknownSize, ""
	return nil
}

// zstdWindow returns how much memory the decoder may take. A long window, as
// "zstd --long" writes, is set aside at once, so it must be in proportion to the file.
func (f *File) zstdWindow() (uint64, error) {
	var header zstd.Header
	_ = header.Decode(f.Unread()) // The decoder reports a bad one.
	most := uint64(max(usualWindow, f.budget.fixed, ordinaryRatio*f.budget.packed.Load()))
	if header.WindowSize > most {
		return 0, setting.Errorf("packed with a window of %s; allow that much memory with %v",
			bytesize.Size(header.WindowSize), setting.MaxUnpacked.To(bytesize.Size(header.WindowSize).String()))
	}
	return min(most, 1<<41), nil
}

// onlyZeros takes the zeros that r goes on with, such as fill the last block of
// a tape, and reports whether it then ends.
func onlyZeros(r *bufio.Reader) bool {
	for {
		if c, err := r.ReadByte(); err != nil {
			return IsEnd(err)
		} else if c != 0 {
			_ = r.UnreadByte() // It has just been read.
			return false
		}
	}
}

// gzipMembers passes over zeros after a member, as gzip(1) does.
type gzipMembers struct {
	z      *gzip.Reader
	packed *bufio.Reader
}

func (g gzipMembers) Read(p []byte) (int, error) {
	n, err := g.z.Read(p)
	if IsEnd(err) && !onlyZeros(g.packed) {
		err = g.z.Reset(g.packed)
		g.z.Multistream(false)
	}
	return n, err
}

// bzipStreams passes over zeros after the last stream, as bzip2(1) does.
type bzipStreams struct {
	z      io.Reader
	packed *bufio.Reader
}

func (b bzipStreams) Read(p []byte) (int, error) {
	n, err := b.z.Read(p)
	if errors.Is(err, bzip2.StructuralError("bad magic value in continuation file")) && onlyZeros(b.packed) {
		err = io.EOF
	}
	return n, err
}

// unpacking spends a budget on what a decompressor gives, and words its errors for the user.
type unpacking struct {
	io.Reader
	budget *budget
}

func (u unpacking) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if over := u.budget.spend(int64(n)); over != nil {
		return 0, over
	}
	if err != nil && !IsEnd(err) {
		err = Damaged(err)
	}
	return n, err
}

// Damaged words the error of a format's decoder.
func Damaged(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errors.New("the file is cut short")
	}
	return fmt.Errorf("cannot unpack: %w", err)
}
