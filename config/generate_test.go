package config

import (
	"cmp"
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

var update = flag.Bool("update", false, "write schema.json from the structs in file.go")

func TestSchemaFollowsFromTheStructs(t *testing.T) {
	g := generator{t, fieldComments(t)}
	root := g.object(reflect.TypeFor[File]())
	root.Schema, root.Title = "http://json-schema.org/draft-07/schema#", "doccls experiment file"
	validation := root.Properties["validation"]
	validation.MinProperties, validation.MaxProperties = new(1), new(1)
	data := g.object(reflect.TypeFor[Data]())
	data.AnyOf = []*jsonschema.Schema{{Required: []string{"train"}}, {Required: []string{"demo"}}}
	root.Definitions = map[string]*jsonschema.Schema{"data": data}

	text, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	text = append(text, '\n')
	if *update {
		if err := os.WriteFile("schema.json", text, 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(text) != Schema() {
		t.Error("schema.json is out of date; run go test ./config -update")
	}
}

// fieldComments returns the first paragraph of each field's comment, by "Type.Field".
func fieldComments(t *testing.T) map[string]string {
	file, err := parser.ParseFile(token.NewFileSet(), "file.go", nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	comments, typ := map[string]string{}, ""
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			typ = node.Name.Name
		case *ast.Field:
			first, _, _ := strings.Cut(node.Doc.Text(), "\n\n")
			comments[typ+"."+node.Names[0].Name] = strings.Join(strings.Fields(first), " ")
		}
	}
	return comments
}

type generator struct {
	t        *testing.T
	comments map[string]string
}

func (g generator) object(typ reflect.Type) *jsonschema.Schema {
	nothing := &jsonschema.Schema{Not: &jsonschema.Schema{}}
	s := &jsonschema.Schema{Type: "object", AdditionalProperties: nothing, Properties: map[string]*jsonschema.Schema{}}
	for field := range typ.Fields() {
		if !field.IsExported() {
			continue
		}
		name := field.Tag.Get("want")
		r, known := rules[name]
		if name != "" && !known {
			g.t.Errorf("%s wants %q, which is no rule", field.Name, name)
		}
		property := g.value(field.Type, r)
		help := strings.NewReplacer("<", "", ">", "").Replace(field.Tag.Get("help"))
		property.Description = cmp.Or(help, g.comments[typ.Name()+"."+field.Name])
		if property.Description == "" {
			g.t.Errorf("%s has no comment to describe it", field.Name)
		}
		s.Properties[keyOf(field)] = property
		s.PropertyOrder = append(s.PropertyOrder, keyOf(field))
		if single := s.Properties[field.Tag.Get("listOf")]; single != nil {
			single.Type, single.AnyOf = "", g.value(field.Type, r).AnyOf
		}
	}
	return s
}

func (g generator) value(typ reflect.Type, r rule) *jsonschema.Schema {
	switch {
	case typ == reflect.TypeFor[Data]():
		return &jsonschema.Schema{Ref: "#/definitions/data"}
	case typ.Kind() == reflect.Struct:
		return g.object(typ)
	case typ.Kind() == reflect.Slice:
		list := &jsonschema.Schema{Type: "array", Items: g.value(typ.Elem(), r), MinItems: new(1), UniqueItems: true}
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{g.value(typ.Elem(), r), list}}
	}
	var s jsonschema.Schema
	if err := json.Unmarshal([]byte("{"+r.schema+"}"), &s); err != nil {
		g.t.Fatal(err)
	}
	if typ == reflect.TypeFor[Word]() {
		s.Types = []string{"number", "string"}
		return &s
	}
	s.Type = map[reflect.Kind]string{
		reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Uint64: "integer", reflect.Float64: "number",
	}[typ.Kind()]
	switch s.Type {
	case "":
		g.t.Errorf("a key cannot be of type %v", typ)
	case "integer":
		s.Minimum = cmp.Or(s.Minimum, new(0.0))
	}
	return &s
}
