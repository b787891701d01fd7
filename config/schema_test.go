package config_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/doccls/doccls/config"
)

func readSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	var s jsonschema.Schema
	if err := json.Unmarshal([]byte(config.Schema()), &s); err != nil {
		t.Fatal(err)
	}
	return &s
}

func TestSchemaAndParseAgreeOnValues(t *testing.T) {
	root := readSchema(t)
	schema, err := root.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	// Expressions, sizes and names have a syntax that the schema leaves out.
	templates := []string{`{"unknown": @}`, `{"validation": {"folds": @}}`, `{"validation": {"holdout": @}}`, `{"validation": {"x": @}}`}
	for key := range root.Properties {
		if !slices.Contains([]string{"kernel", "memory", "max_size", "max_text", "max_unpacked"}, key) {
			templates = append(templates, `{"`+key+`": @}`)
		}
	}
	for key := range root.Definitions["data"].Properties {
		if key != "train" && key != "demo" {
			templates = append(templates, `{"data": {"train": "x", "`+key+`": @}}`)
		}
	}
	values := strings.Fields(`-1 0 0.5 1 1.5 2 true null "" "svm" "perceptron" "hinge" "squared-hinge" "accuracy" "macro_f1" [] [1] [1,1] ["svm"] {}`)
	for _, template := range templates {
		for _, value := range values {
			text := strings.Replace(template, "@", value, 1)
			var instance any
			if err := json.Unmarshal([]byte(text), &instance); err != nil {
				t.Fatal(err)
			}
			_, parseErr := config.Parse("x.json", []byte(text))
			if schemaErr := schema.Validate(instance); (schemaErr == nil) != (parseErr == nil) {
				t.Errorf("%s: Parse says %v, the schema says %v", text, parseErr, schemaErr)
			}
		}
	}
}
