package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/viper"

	"github.com/doccls/doccls/internal/base/setting"
)

var (
	starterIs    = setting.Phrase{Library: "config.Starter returns", Command: "`doccls experiment --init` prints"}
	errFolder    = setting.Errorf("a folder, not an experiment file; %v one to start from", starterIs)
	errNoMapping = setting.Errorf("want keys with values; %v an example", starterIs)
)

// LoadFile reads and checks an experiment file. Its name must end in .yaml, .yml,
// .toml or .json.
func LoadFile(path string) (*File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, &Error{File: path, Err: errFolder}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse is [LoadFile] for a file that is already in memory. The path gives its
// format, the folder that its paths are relative to, and its name in errors.
func Parse(path string, text []byte) (*File, error) {
	f := &File{path: path, written: map[string]string{}}
	values, err := f.parse(bytes.TrimPrefix(text, []byte("\ufeff")))
	if err == nil {
		err = f.decode(place{}, values, reflect.ValueOf(f).Elem(), rule{})
	}
	if err == nil {
		err = f.check()
	}
	if err == nil {
		err = f.resolve()
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// secondDocument matches YAML in which more follows a separator, which the parser would drop.
var secondDocument = regexp.MustCompile(`(?ms)^[^#%\s-].*^---\s+\S`)

// parse returns the file's keys and values as they are written.
func (f *File) parse(text []byte) (reflect.Value, error) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(f.path), "."))
	decoder, err := viper.NewCodecRegistry().Decoder(format)
	if err != nil || !slices.Contains([]string{"yaml", "yml", "toml", "json"}, format) {
		return reflect.Value{}, f.Errorf("", "the name of an experiment file must end in .yaml, .yml, .toml or .json")
	}
	values := map[string]any{}
	switch err = decoder.Decode(text, values); {
	case err != nil && strings.Contains(err.Error(), "cannot unmarshal"):
		err = errNoMapping
	case err == nil && format == "json": // Of two equal keys, encoding/json keeps the last.
		_, err = jsontext.NewDecoder(bytes.NewReader(text), jsontext.AllowInvalidUTF8(true)).ReadValue()
	case err == nil && format != "toml" && secondDocument.Match(text):
		err = errors.New("a second YAML document; keep one")
	}
	if err == nil {
		return reflect.ValueOf(values), nil
	}
	fault := &Error{File: f.path, Err: err} // YAML's message has the line.
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		fault.Line, _ = bad.Position()
	} else if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		fault.Line = 1 + bytes.Count(text[:bad.Offset], []byte("\n"))
	}
	return reflect.Value{}, fault
}

// resolve names the data sets and makes their paths relative to the file.
func (f *File) resolve() error {
	f.joinPaths(reflect.ValueOf(f).Elem())
	for i := range f.Data {
		d := &f.Data[i]
		if d.Name == "" {
			d.Name = d.defaultName()
		}
		f.joinPaths(reflect.ValueOf(d).Elem())
		// Names become file names, which some systems compare without case.
		if slices.ContainsFunc(f.Data[:i], func(e Data) bool { return strings.EqualFold(e.Name, d.Name) }) {
			return f.Errorf(fmt.Sprintf("data[%d]", i), "a second data set is called %q; give each its own name", d.Name)
		}
	}
	return nil
}

// joinPaths joins the relative paths among a section's values to the file's folder.
func (f *File) joinPaths(section reflect.Value) {
	join := func(value reflect.Value) {
		path := filepath.FromSlash(value.String())
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(f.path), path)
		}
		value.SetString(path)
	}
	for field, value := range section.Fields() {
		switch {
		case field.Tag.Get("want") != "path" || value.IsZero():
		case value.Kind() == reflect.Slice:
			for i := range value.Len() {
				join(value.Index(i))
			}
		default:
			join(value)
		}
	}
}

// defaultName is "mail" for mail/, mail.csv.gz and mail/train.tar.gz.
func (d Data) defaultName() string {
	if d.Demo {
		return "demo"
	}
	path := filepath.Clean(filepath.FromSlash(d.Train[0]))
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	if parent := filepath.Base(filepath.Dir(path)); name == "train" && validName(parent) {
		return parent
	}
	if !validName(name) {
		return "data"
	}
	return name
}
