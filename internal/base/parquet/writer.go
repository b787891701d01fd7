package parquet

import (
	"bytes"
	"encoding/binary"
	"io"
	"reflect"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// groupSize is how many bytes of values a Writer holds, as one row group.
const groupSize = 4 << 20

// A Row holds the values of one row.
type Row = parquet.Row

// A Writer writes rows of a File to another with the same schema and metadata.
type Writer struct {
	out     *switchedWriter
	writer  *parquet.GenericWriter[any] // whose schema is given, not derived from a type
	schema  []format.SchemaElement
	columns []Column
	held    int // parquet-go's own count leaves out the dictionaries
}

type switchedWriter struct{ io.Writer }

// NewWriter starts a file like f.
func (f *File) NewWriter(w io.Writer) (_ *Writer, err error) {
	defer blameFile(&err)
	options := []parquet.WriterOption{
		parquet.NewSchema(f.Root().Name(), plainNode{f.Root(), f}),
		parquet.Compression(f.codec()),
		parquet.DataPageVersion(1),
	}
	for _, pair := range f.Metadata().KeyValueMetadata {
		options = append(options, parquet.KeyValueMetadata(pair.Key, pair.Value))
	}
	for i, path := range f.Schema().Columns() {
		if !f.Columns[i].Numeric() { // Each page's least and greatest text would be held to the end.
			options = append(options, parquet.SkipPageBounds(path...))
		}
	}
	out := &switchedWriter{w}
	writer := parquet.NewGenericWriter[any](out, options...)
	return &Writer{out: out, writer: writer, schema: f.Metadata().Schema, columns: f.Columns}, nil
}

// codec is that of the first column, or Snappy for one that few can read.
func (f *File) codec() compress.Codec {
	groups := f.Metadata().RowGroups
	if len(groups) > 0 && len(groups[0].Columns) > 0 {
		codec := groups[0].Columns[0].MetaData.Codec
		if slices.Contains([]format.CompressionCodec{format.Uncompressed, format.Gzip, format.Zstd, format.Brotli}, codec) {
			return parquet.LookupCompressionCodec(codec)
		}
	}
	return quickSnappy{&parquet.Snappy}
}

// quickSnappy packs in one quick pass. parquet-go's own codec tries
// harder, which takes half as long as classifying the text.
type quickSnappy struct{ compress.Codec }

func (quickSnappy) Encode(dst, src []byte) ([]byte, error) { return s2.EncodeSnappy(dst, src), nil }

// Fits reports whether f's rows can be written.
func (w *Writer) Fits(f *File) bool {
	return reflect.DeepEqual(w.schema[1:], f.Metadata().Schema[1:]) // The root's name means nothing.
}

// Write adds a row.
func (w *Writer) Write(row Row) error {
	_, err := w.writer.WriteRows([]Row{row})
	for _, v := range row {
		w.held += valueSize
		if kind := v.Kind(); kind == parquet.ByteArray || kind == parquet.FixedLenByteArray {
			w.held += len(v.ByteArray())
		}
	}
	if err != nil || w.held < groupSize {
		return err
	}
	w.held = 0
	return w.writer.Flush()
}

// Close ends the file. parquet-go writes a schema in its own words, and only
// the types that it knows, so the footer is caught and gets the original.
func (w *Writer) Close() error {
	if err := w.writer.Flush(); err != nil {
		return err
	}
	var end bytes.Buffer
	out := w.out.Writer
	w.out.Writer = &end
	if err := w.writer.Close(); err != nil {
		return err
	}
	b := end.Bytes()
	tail := len(b) - 8
	start := tail - int(binary.LittleEndian.Uint32(b[tail:]))
	var meta format.FileMetaData
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), b[start:tail], &meta); err != nil {
		return err
	}
	meta.Schema = w.schema
	for _, group := range meta.RowGroups {
		for i, column := range w.columns {
			chunk := &group.Columns[i]
			// parquet-go gives a column that is always null no type, on which Arrow aborts.
			chunk.MetaData.Type = column.element.Type.V
			// An index without the bounds must not be used to skip pages.
			chunk.ColumnIndexOffset, chunk.ColumnIndexLength = 0, 0
		}
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &meta)
	if err != nil {
		return err
	}
	_, err = out.Write(slices.Concat(b[:start], footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), b[tail+4:]))
	return err
}

// A plainNode is a column without the encoding and codec that it was read in,
// not all of which parquet-go can write.
type plainNode struct {
	parquet.Node
	file *File
}

func (plainNode) Compression() compress.Codec { return nil }

func (n plainNode) Encoding() encoding.Encoding {
	if column, ok := n.Node.(*parquet.Column); ok && column.Leaf() && n.file.holdsCategories(column.Index()) {
		return &parquet.RLEDictionary
	}
	return &parquet.Plain
}

// holdsCategories reports whether a column starts with a dictionary of strings that
// are short or recur. Polars reads its categories only from a dictionary, and one
// of long texts would slow filtering by a sixth.
func (f *File) holdsCategories(column int) bool {
	const mostBytesPerValue = 64
	groups := f.Metadata().RowGroups
	if len(groups) == 0 {
		return false
	}
	chunk := groups[0].Columns[column].MetaData
	coded := slices.Contains(chunk.Encoding, format.RLEDictionary)
	return coded && chunk.Type == format.ByteArray && chunk.TotalUncompressedSize/mostBytesPerValue <= chunk.NumValues
}

func (n plainNode) Fields() []parquet.Field {
	fields := slices.Clone(n.Node.Fields())
	for i, field := range fields {
		fields[i] = plainField{plainNode{field, n.file}, field}
	}
	return fields
}

type plainField struct {
	plainNode
	field parquet.Field
}

func (f plainField) Name() string                           { return f.field.Name() }
func (f plainField) Value(base reflect.Value) reflect.Value { return f.field.Value(base) }
