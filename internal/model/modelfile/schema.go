package modelfile

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/document"
)

// The section tagSchema says how the training data was read, as a list of named
// entries. Those that are empty are left out, and so is a section with none.
const (
	tagSchema     = "READ"
	schemaVersion = 1
)

// A schemaEntry stores one field of a schema as a list of texts.
type schemaEntry struct {
	name string
	get  func(*document.Schema) []string
	set  func(*document.Schema, []string) // with at least one value
	// vital says that a reader which ignored these values would answer wrongly.
	vital func(values []string) bool
}

var schemaEntries = []schemaEntry{
	{
		name:  "text",
		get:   func(s *document.Schema) []string { return s.Text },
		set:   func(s *document.Schema, values []string) { s.Text = values },
		vital: func(values []string) bool { return len(values) > 1 },
	},
	{
		name: "labels",
		get:  func(s *document.Schema) []string { return s.Labels },
		set:  func(s *document.Schema, values []string) { s.Labels = values },
	},
	{
		name: "label-separator",
		get:  func(s *document.Schema) []string { return onlyIf(s.LabelSeparator != "", s.LabelSeparator) },
		set:  func(s *document.Schema, values []string) { s.LabelSeparator = values[0] },
	},
	{
		name: "target",
		get:  func(s *document.Schema) []string { return onlyIf(s.Target != "", s.Target) },
		set:  func(s *document.Schema, values []string) { s.Target = values[0] },
	},
	{
		name:  "vector",
		get:   func(s *document.Schema) []string { return onlyIf(s.Vector != "", s.Vector) },
		set:   func(s *document.Schema, values []string) { s.Vector = values[0] },
		vital: always,
	},
	{
		name:  "depth",
		get:   func(s *document.Schema) []string { return onlyIf(s.Depth > 0, strconv.Itoa(s.Depth)) },
		set:   func(s *document.Schema, values []string) { s.Depth, _ = strconv.Atoi(values[0]) },
		vital: always,
	},
	{
		name:  "names",
		get:   func(s *document.Schema) []string { return onlyIf(s.Names, "true") },
		set:   func(s *document.Schema, _ []string) { s.Names = true },
		vital: always,
	},
	{
		name:  "ocr",
		get:   func(s *document.Schema) []string { return onlyIf(s.OCR != "", s.OCR) },
		set:   func(s *document.Schema, values []string) { s.OCR = values[0] },
		vital: always,
	},
}

func always([]string) bool { return true }

func onlyIf(given bool, value string) []string {
	if !given {
		return nil
	}
	return []string{value}
}

// schemaSections returns the section for a schema, or none for the zero one.
func schemaSections(schema document.Schema) []section {
	entries := slices.DeleteFunc(slices.Clone(schemaEntries), func(e schemaEntry) bool { return len(e.get(&schema)) == 0 })
	if len(entries) == 0 {
		return nil
	}
	var w wire.Writer
	var flags uint32
	w.Int(schemaVersion)
	w.Int(len(entries))
	for _, e := range entries {
		values := e.get(&schema)
		vital := e.vital != nil && e.vital(values)
		if vital {
			flags = required
		}
		w.Text(e.name)
		w.Bool(vital)
		w.Int(len(values))
		for _, value := range values {
			w.Text(value)
		}
	}
	return []section{{tagSchema, flags, w.Bytes}}
}

// readSchema reads the section's contents, which are nil if there is none.
func readSchema(contents []byte) (schema document.Schema, err error) {
	if contents == nil {
		return schema, nil
	}
	in := wire.NewReader(contents)
	if version := in.Uint(); version > schemaVersion {
		return schema, fmt.Errorf("the model's section %s has version %d: it is from a newer doccls", tagSchema, version)
	}
	for range in.Count() {
		name, vital := in.Text(), in.Bool()
		values := make([]string, in.Count())
		for i := range values {
			values[i] = in.Text()
		}
		if in.Check(len(values) > 0); in.Err() != nil {
			break
		}
		known := slices.IndexFunc(schemaEntries, func(e schemaEntry) bool { return e.name == name })
		if known >= 0 {
			schemaEntries[known].set(&schema, values)
		} else if vital {
			return schema, fmt.Errorf("the model reads its data by %q, which this release does not know: it is from a newer doccls", name)
		}
	}
	if in.Check(schema.Depth >= 0); in.Err() != nil {
		return schema, fmt.Errorf("the model is damaged: section %s: %w", tagSchema, in.Err())
	}
	return schema, nil
}
