package parquet

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/doccls/doccls/internal/dev/testenv"
	peer "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/compress/lz4"
	"github.com/parquet-go/parquet-go/encoding/plain"
	"github.com/parquet-go/parquet-go/format"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	os.Exit(m.Run())
}

var errLimit = errors.New("over the limit")

func rowsOf(file []byte, limit int64) (rows [][]string, err error) {
	f, err := Open(bytes.NewReader(file), int64(len(file)), func(n int64) error {
		if limit -= n; limit < 0 {
			return errLimit
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	rows = [][]string{nil}
	for _, c := range f.Columns {
		rows[0] = append(rows[0], c.Name)
	}
	err = f.EachRow(func(row Row) error {
		cells, err := f.Spell(row)
		for i, cell := range cells {
			var items []string
			if f.Columns[i].List && json.Unmarshal([]byte(cell), &items) == nil {
				cells[i] = strings.Join(items, "|")
			}
		}
		rows = append(rows, cells)
		return err
	})
	return rows, err
}

func written[T any](rows []T, options ...peer.WriterOption) []byte {
	var file bytes.Buffer
	if err := peer.Write(&file, rows, options...); err != nil {
		panic(err)
	}
	return file.Bytes()
}

// record has a column in each encoding.
type record struct {
	Plain    string   `parquet:"plain,plain"`
	Lengths  string   `parquet:"lengths"`
	Prefixed string   `parquet:"prefixed,delta"`
	Label    *string  `parquet:"label,optional,dict"`
	Labels   []string `parquet:"labels,list"`
	Small    int32    `parquet:"small,delta"`
	Large    int64    `parquet:"large,delta"`
	Split    float64  `parquet:"split,split"`
	Inner    struct {
		Flag bool  `parquet:"flag"`
		ID   int64 `parquet:"id,dict"`
	} `parquet:"inner"`
}

func TestRowsEqualWhatParquetGoWrote(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.StringMatching("pre[ab]{0,3}"))
	codecs := []compress.Codec{&peer.Uncompressed, &peer.Snappy, &peer.Gzip, &peer.Zstd, &peer.Brotli, &peer.Lz4Raw}
	rapid.Check(t, func(t *rapid.T) {
		want := [][]string{{"plain", "lengths", "prefixed", "label", "labels", "small", "large", "split", "inner.flag", "inner.id"}}
		records := make([]record, rapid.IntRange(0, 150).Draw(t, "rows"))
		for i := range records {
			r := &records[i]
			r.Plain, r.Prefixed, r.Label = text.Draw(t, ""), text.Draw(t, ""), rapid.Ptr(text, true).Draw(t, "")
			r.Lengths, r.Labels = r.Plain+r.Prefixed, rapid.SliceOfN(text, 0, 3).Draw(t, "")
			r.Small, r.Large, r.Split = rapid.Int32().Draw(t, ""), rapid.Int64().Draw(t, ""), float64(i)/4
			r.Inner.Flag, r.Inner.ID = r.Small%2 == 0, r.Large%5
			label := ""
			if r.Label != nil {
				label = *r.Label
			}
			want = append(want, []string{r.Plain, r.Lengths, r.Prefixed, label, strings.Join(r.Labels, "|"),
				fmt.Sprint(r.Small), fmt.Sprint(r.Large), fmt.Sprint(r.Split), fmt.Sprint(r.Inner.Flag), fmt.Sprint(r.Inner.ID)})
		}
		got, err := rowsOf(written(records,
			peer.Compression(rapid.SampledFrom(codecs).Draw(t, "codec")), peer.DataPageVersion(rapid.IntRange(1, 2).Draw(t, "version")),
			peer.PageBufferSize(rapid.SampledFrom([]int{1 << 16, 256}).Draw(t, "page")), peer.MaxRowsPerRowGroup(100)), 1<<30)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, %v\nwant %q", got, err, want)
		}
	})
}

func TestLogicalTypesAreSpelledForPeople(t *testing.T) {
	type typed struct {
		Day     int32     `parquet:"day,date"`
		At      time.Time `parquet:"at,timestamp(millisecond)"`
		Price   int64     `parquet:"price,decimal(2:10)"`
		Count   uint64    `parquet:"count"`
		Key     [16]byte  `parquet:"key,uuid"`
		Picture []byte    `parquet:"picture"`
		Opens   int64     `parquet:"opens,time(microsecond)"`
	}
	got, err := rowsOf(written([]typed{{19723, time.Date(2024, 1, 1, 18, 0, 0, 5e8, time.UTC), -1250, 1 << 63, [16]byte{15: 1}, []byte("\xff\xd8"), 30600e6}}), 1<<20)
	want := []string{"2024-01-01", "2024-01-01 18:00:00.5", "-12.50", "9223372036854775808", "00000000-0000-0000-0000-000000000001", "", "08:30:00"}
	if err != nil || !reflect.DeepEqual(got[1:], [][]string{want}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestHalfPrecisionNumbersHaveTheirIEEEValues(t *testing.T) {
	for bits, want := range map[uint16]string{0x3c00: "1", 0xc100: "-2.5", 0x7bff: "65504", 1: "5.960464477539063e-08", 0xfc00: "-Inf", 0x7e00: "NaN"} {
		if got := fmt.Sprint(half(bits)); got != want {
			t.Errorf("%#x is %s, want %s", bits, got, want)
		}
	}
}

// olderLZ4 writes the codec LZ4, with each block as frame makes it.
type olderLZ4 struct {
	lz4.Codec
	frame func(size int, block []byte) []byte
}

func (*olderLZ4) CompressionCodec() format.CompressionCodec { return format.Lz4 }

func (c *olderLZ4) Encode(_, page []byte) ([]byte, error) {
	block, err := c.Codec.Encode(nil, page)
	return c.frame(len(page), block), err
}

func TestTheOlderLZ4IsReadBareOrFramedButNotDamaged(t *testing.T) {
	text := strings.Repeat("again and ", 50)
	read := func(frame func(int, []byte) []byte) ([][]string, error) {
		return rowsOf(written([]struct{ Text string }{{text}}, peer.Compression(&olderLZ4{frame: frame})), 1<<20)
	}
	bare := func(_ int, block []byte) []byte { return block }
	hadoop := func(size int, block []byte) []byte {
		return append(binary.BigEndian.AppendUint64(nil, uint64(size)<<32|uint64(len(block))), block...)
	}
	for _, frame := range []func(int, []byte) []byte{bare, hadoop} {
		if got, err := read(frame); err != nil || !reflect.DeepEqual(got, [][]string{{"Text"}, {text}}) {
			t.Errorf("got %q, %v", got, err)
		}
	}
	if _, err := read(func(_ int, block []byte) []byte { return block[:len(block)-2] }); !errors.Is(err, errDamaged) {
		t.Errorf("got %v", err)
	}
}

// padded writes strings as fastparquet does.
type padded struct{ plainEncoding }

type plainEncoding = plain.Encoding

func (p *padded) EncodeByteArray(dst, src []byte, offsets []uint32) ([]byte, error) {
	page, err := p.plainEncoding.EncodeByteArray(dst, src, offsets)
	return append(page, make([]byte, 8)...), err
}

func TestPaddedPagesAreReadInSilence(t *testing.T) {
	// parquet-go writes straight to the descriptor, so only a parent can hear it.
	if os.Getenv("PARQUET_CHILD") == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "PARQUET_CHILD=1")
		out, err := child.CombinedOutput()
		if err != nil || bytes.Contains(out, []byte("warning")) {
			t.Errorf("got %s, %v", out, err)
		}
		return
	}
	type row struct {
		Text  string
		Maybe *string
	}
	rows := []row{{"a", nil}, {"", new("d")}, {"", new("")}}
	want := [][]string{{"Text", "Maybe"}, {"a", ""}, {"", "d"}, {"", ""}}
	for _, codec := range []compress.Codec{&peer.Uncompressed, &peer.Snappy, &peer.Lz4Raw} {
		file := written(rows, peer.Compression(codec), peer.DataPageVersion(1), peer.CreatedBy("fastparquet-python", "1", "0"),
			peer.DefaultEncodingFor(peer.ByteArray, new(padded)))
		if got, err := rowsOf(file, 1<<20); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v: got %q, %v", codec, got, err)
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	file := written([]record{{Plain: "a"}})
	for n := range len(file) {
		if _, err := rowsOf(file[:n], 1<<20); err == nil {
			t.Fatalf("accepted the first %d bytes", n)
		}
	}
}

func TestPagesCountAgainstTheLimit(t *testing.T) {
	file := written([]record{{Plain: string(make([]byte, 1<<20))}}, peer.Compression(&peer.Zstd))
	if _, err := rowsOf(file, 1<<19); !errors.Is(err, errLimit) {
		t.Errorf("got %v", err)
	}
}

func TestAFooterThatClaimsAHugeListIsRefused(t *testing.T) {
	footer := "\x15\x02\x19\xfc\xff\xff\xff\xff\x07" // a version, then 2^31-1 schema elements
	if _, err := rowsOf([]byte("PAR1"+footer+"\x09\x00\x00\x00PAR1"), 1<<20); !errors.Is(err, errDamaged) {
		t.Errorf("got %v", err)
	}
}

func FuzzRows(f *testing.F) {
	records := []record{{Plain: "a", Labels: []string{"x", "y"}, Small: 7}, {Prefixed: "bb", Label: new("l")}}
	f.Add(written(records, peer.DataPageVersion(1)))
	f.Add(written(records, peer.DataPageVersion(2), peer.Compression(&peer.Snappy)))
	f.Fuzz(func(t *testing.T, file []byte) {
		rows, _ := rowsOf(file, 1<<20)
		for _, row := range rows {
			if len(row) != len(rows[0]) {
				t.Fatalf("a row has %d cells under %d names", len(row), len(rows[0]))
			}
		}
	})
}
