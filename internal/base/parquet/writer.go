package parquet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"reflect"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/compress/brotli"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// groupSize is how many bytes a Writer holds, as one row group.
const groupSize = 16 << 20

// A Writer writes rows of Files to another with the first one's schema and metadata.
// Each column keeps its encoding and codec too, and so takes as much room as it did.
type Writer struct {
	out    *switchedWriter
	writer *parquet.GenericWriter[any] // whose schema is given, not derived from a type
	first  *File
	// dictionaries are the writer's own, for the columns of categories. Each starts
	// with those of source, the row group that is being copied.
	dictionaries []parquet.Dictionary
	source       *format.RowGroup
	// The present row group began at start, and has rows, of at most mostRows.
	start, rows, mostRows int64
}

type switchedWriter struct{ io.Writer }

// NewWriter starts a file like f.
func (f *File) NewWriter(out io.Writer) (w *Writer, err error) {
	w = &Writer{out: &switchedWriter{out}, first: f, dictionaries: make([]parquet.Dictionary, len(f.Columns))}
	defer blameFile(&err)
	options := []parquet.WriterOption{
		parquet.NewSchema(f.Root().Name(), copiedNode{f.Root(), w}),
		parquet.DataPageVersion(1), parquet.DataPageStatistics(false),
	}
	for _, pair := range f.Metadata().KeyValueMetadata {
		options = append(options, parquet.KeyValueMetadata(pair.Key, pair.Value))
	}
	for i, path := range f.Schema().Columns() {
		if !f.Columns[i].Numeric() { // The least and greatest text would be stored again, whole.
			options = append(options, parquet.SkipPageBounds(path...))
		}
	}
	w.writer = parquet.NewGenericWriter[any](w.out, options...)
	return w, nil
}

// Fits reports whether f's rows can be written.
func (w *Writer) Fits(f *File) bool { return parquet.EqualNodes(w.first.Schema(), f.Schema()) }

// Write adds a row that from is emitting.
func (w *Writer) Write(from *File, row Row) error {
	if group := &from.Metadata().RowGroups[from.group]; w.rows == 0 || group != w.source {
		w.source, w.mostRows = group, max(w.mostRows, group.NumRows)
		if err := w.listCategories(from); err != nil {
			return err
		}
	}
	for i, column := range w.writer.ColumnWriters() {
		if _, err := column.WriteRowValues(row[i]); err != nil {
			return err
		}
	}
	if w.rows++; w.rows < w.mostRows && w.writer.Size()-w.start < groupSize {
		return nil
	}
	err := w.writer.Flush()
	w.start, w.rows = w.writer.Size(), 0
	return err
}

func (w *Writer) listCategories(from *File) error {
	for i, dictionary := range w.dictionaries {
		if dictionary == nil || !from.Columns[i].categorical {
			continue
		}
		categories, err := from.dictionary(i)
		if err != nil {
			return err
		}
		dictionary.Insert(make([]int32, len(categories)), categories)
	}
	return nil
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
	meta.Schema = w.first.Metadata().Schema
	for _, group := range meta.RowGroups {
		for i, column := range w.first.Columns {
			// parquet-go gives a column that is always null no type, on which Arrow aborts.
			group.Columns[i].MetaData.Type = column.element.Type.V
		}
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &meta)
	if err != nil {
		return err
	}
	_, err = out.Write(slices.Concat(b[:start], footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), b[tail+4:]))
	return err
}

// lastEncoding is what a column's writer settled on: one whose dictionary grows
// too large goes on without it.
func (f *File) lastEncoding(group, column int) (last format.Encoding) {
	// Reading the rows reports any damage.
	_ = f.eachPage(f.Metadata().RowGroups[group].Columns[column].MetaData, func(h *format.PageHeader, _ *io.SectionReader) error {
		last = cmp.Or(h.DataPageHeader.V.Encoding, h.DataPageHeaderV2.V.Encoding)
		return nil
	})
	return last
}

// A copiedNode is a node of the first file's schema, as the Writer is to write it.
type copiedNode struct {
	parquet.Node
	w *Writer
}

func (n copiedNode) Compression() compress.Codec {
	codec := n.Node.Compression()
	if codec == nil {
		return nil
	}
	switch codec.CompressionCodec() {
	case format.Snappy, format.Lz4: // Few read the older LZ4.
		return quickSnappy{&parquet.Snappy}
	case format.Brotli:
		return &brotli.Codec{Quality: 6}
	}
	return codec
}

// quickSnappy packs in one quick pass. parquet-go's own codec tries
// harder, which takes half as long as classifying the text.
type quickSnappy struct{ compress.Codec }

func (quickSnappy) Encode(dst, src []byte) ([]byte, error) { return s2.EncodeSnappy(dst, src), nil }

func (n copiedNode) Encoding() encoding.Encoding {
	f := n.w.first
	column, ok := n.Node.(*parquet.Column)
	switch {
	case !ok || !column.Leaf() || len(f.RowGroups()) == 0 || column.Type().Kind() <= parquet.Boolean:
		return &parquet.Plain
	case f.Columns[column.Index()].categorical && !f.byFastparquet(): // Polars reads categories only from a dictionary.
		return &parquet.RLEDictionary
	}
	return parquet.LookupEncoding(f.lastEncoding(0, column.Index()))
}

func (n copiedNode) Type() parquet.Type {
	if column, ok := n.Node.(*parquet.Column); ok && column.Leaf() && n.w.first.Columns[column.Index()].categorical {
		return categoryType{column.Type(), n.w}
	}
	return n.Node.Type()
}

// A categoryType lets the Writer at a column's dictionary.
type categoryType struct {
	parquet.Type
	w *Writer
}

func (t categoryType) NewDictionary(column, n int, data encoding.Values) parquet.Dictionary {
	t.w.dictionaries[column] = t.Type.NewDictionary(column, n, data)
	return t.w.dictionaries[column]
}

func (n copiedNode) Fields() []parquet.Field {
	fields := slices.Clone(n.Node.Fields())
	for i, field := range fields {
		fields[i] = copiedField{copiedNode{field, n.w}, field}
	}
	return fields
}

type copiedField struct {
	copiedNode
	field parquet.Field
}

func (f copiedField) Name() string                           { return f.field.Name() }
func (f copiedField) Value(base reflect.Value) reflect.Value { return f.field.Value(base) }
