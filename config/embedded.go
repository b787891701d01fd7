package config

import _ "embed" // for the starter and the schema

var (
	//go:embed starter.yaml
	starter string
	//go:embed schema.json
	schema string
)

// Starter returns a commented experiment file in YAML that runs as it is, on
// the embedded corpus.
func Starter() string { return starter }

// Schema returns the JSON Schema of experiment files, for editors.
func Schema() string { return schema }
