package config_test

import (
	"encoding/json"
	"maps"
	"reflect"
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

func TestSchemaHasTheStructsKeysAndTypes(t *testing.T) {
	root := readSchema(t)
	types := map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer",
		reflect.Uint64: "integer", reflect.Float64: "number", reflect.Struct: "object"}
	var compare func(key string, s *jsonschema.Schema, typ reflect.Type)
	compare = func(key string, s *jsonschema.Schema, typ reflect.Type) {
		if name, ok := strings.CutPrefix(s.Ref, "#/definitions/"); ok {
			s = root.Definitions[name]
		}
		if typ.Kind() == reflect.Slice {
			if len(s.AnyOf) != 2 || s.AnyOf[1].Type != "array" {
				t.Fatalf("%s: want one value or an array", key)
			}
			compare(key, s.AnyOf[0], typ.Elem())
			compare(key, s.AnyOf[1].Items, typ.Elem())
			return
		}
		if s.Type != types[typ.Kind()] {
			t.Errorf("%s: the schema has %q for %v", key, s.Type, typ)
		}
		if typ.Kind() != reflect.Struct {
			return
		}
		extra := maps.Clone(s.Properties)
		for field := range typ.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			switch property := s.Properties[name]; {
			case !field.IsExported():
			case property == nil || property.Description == "":
				t.Errorf("%s.%s is not described in the schema", key, name)
			default:
				compare(key+"."+name, property, field.Type)
				delete(extra, name)
			}
		}
		if len(extra) > 0 {
			t.Errorf("%s: only the schema has %q", key, slices.Sorted(maps.Keys(extra)))
		}
	}
	compare("", root, reflect.TypeFor[config.File]())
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
		if !slices.Contains([]string{"kernel", "memory", "max_size"}, key) {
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
