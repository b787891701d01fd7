package corpora

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// listTar describes each member, with up to n bytes of it, and then the last error.
func listTar(next func() (*tar.Header, error), r io.Reader, n int64) (list []string) {
	for {
		h, err := next()
		if err != nil {
			return append(list, err.Error())
		}
		content, err := io.ReadAll(io.LimitReader(r, n))
		list = append(list, fmt.Sprintf("%q %d %c %o %q %v", h.Name, h.Size, h.Typeflag, h.Mode, content, err))
	}
}

func TestUstarReaderEqualsArchiveTar(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var b bytes.Buffer
		w := tar.NewWriter(&b)
		for range rapid.IntRange(0, 6).Draw(t, "members") {
			h := &tar.Header{
				Name:     rapid.StringMatching(`[a-c]{1,9}(/[a-cé]{1,9})?(/x{95})?`).Draw(t, "name"),
				Typeflag: rapid.SampledFrom([]byte{tar.TypeReg, tar.TypeReg, tar.TypeDir, tar.TypeSymlink}).Draw(t, "type"),
				Format:   rapid.SampledFrom([]tar.Format{tar.FormatUnknown, tar.FormatGNU}).Draw(t, "format"),
				Mode:     rapid.Int64Range(0, 0o777).Draw(t, "mode"),
			}
			if h.Typeflag == tar.TypeReg {
				h.Size = rapid.SampledFrom([]int64{0, 1, 511, 512, 513, 70000}).Draw(t, "size")
			}
			must(0, w.WriteHeader(h))
			must(w.Write(bytes.Repeat([]byte(h.Name), int(h.Size))[:h.Size]))
		}
		must(0, w.Close())
		file := b.Bytes()
		switch at := rapid.IntRange(0, len(file)-1).Draw(t, "at"); rapid.IntRange(0, 2).Draw(t, "damage") {
		case 1:
			file = file[:at]
		case 2:
			file[at]++
		}
		n := rapid.SampledFrom([]int64{0, 100, 1 << 20}).Draw(t, "read")
		plain, fast := tar.NewReader(bytes.NewBuffer(file)), &ustarReader{in: newBuffer(bytes.NewReader(file))}
		if got, want := listTar(fast.next, fast, n), listTar(plain.Next, plain, n); !slices.Equal(got, want) {
			t.Fatalf("got %.200q, want %.200q", got, want)
		}
	})
}

func TestHeaderSummedByWordsEqualsItsSumByBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		block := bytes.Repeat([]byte{0xff}, tarBlock) // the greatest sum
		copy(block[rapid.IntRange(0, tarBlock).Draw(t, "at"):], rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		var want int64
		for _, c := range block {
			want += int64(c)
		}
		if got := sumBytes((*[tarBlock]byte)(block)); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}
