package config

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/viper"

	"github.com/doccls/doccls/internal/base/setting"
)

var errFolder = setting.Errorf("a folder, not an experiment file; %v one to start from",
	setting.Phrase{Library: "config.Starter returns", Command: "`doccls experiment --init` prints"})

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
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	f := &File{path: path}
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))

	// Viper keeps no lines, drops keys without a value and merges keys that
	// differ in case, so the keys are checked on a separate reading.
	var fault *Error
	f.places, fault = locate(format, text)
	if fault != nil {
		fault.File = path
		return nil, fault
	}
	if err := f.checkKeys(); err != nil {
		return nil, err
	}

	v := viper.NewWithOptions(viper.KeyDelimiter("\x00"))
	v.SetConfigType(format)
	if err := v.ReadConfig(bytes.NewReader(text)); err != nil {
		fault = syntaxError(err)
		fault.File = path
		return nil, fault
	}
	err := v.UnmarshalExact(f, func(c *mapstructure.DecoderConfig) {
		c.TagName, c.WeaklyTypedInput, c.DecodeHook = "json", false, mapstructure.DecodeHookFuncValue(strictly)
	})
	if bad := (*mapstructure.DecodeError)(nil); errors.As(err, &bad) {
		return nil, f.Errorf(bad.Name(), "%w", bad.Unwrap())
	} else if err != nil {
		return nil, f.Errorf("", "%w", err)
	}
	if err := f.check(); err != nil {
		return nil, err
	}
	if err := f.resolve(); err != nil {
		return nil, err
	}
	return f, nil
}

// checkKeys refuses keys that no struct has, and keys without a value.
func (f *File) checkKeys() error {
	known := keysOf(reflect.TypeFor[File](), "")
	for _, p := range f.places {
		section, name := p.section(), p.name
		siblings, inStruct := known[section]
		switch {
		case !inStruct: // a mapping in a scalar's place: decoding says so
		case !p.element && !slices.Contains(siblings, strings.ToLower(name)):
			return &Error{File: f.path, Line: p.line, Err: fmt.Errorf("unknown key %q; %s", name, advise(name, section, known))}
		case p.empty:
			return f.Errorf(p.key, "has no value; give it one or remove it")
		}
	}
	return nil
}

// advise suggests a key for an unknown one, or the section where it belongs.
func advise(name, section string, known map[string][]string) string {
	for _, other := range []string{"", "data", "validation"} {
		if slices.Contains(known[other], strings.ToLower(name)) {
			if other == "" {
				return "it belongs at the top of the file"
			}
			return fmt.Sprintf("it belongs under %q", other)
		}
	}
	return suggest(name, known[section])
}

// keysOf lists the keys of a struct, and of the structs in it, by section.
func keysOf(t reflect.Type, section string) map[string][]string {
	known := map[string][]string{}
	for field := range t.Fields() {
		if !field.IsExported() {
			continue
		}
		key := keyOf(field)
		known[section] = append(known[section], key)
		inner := field.Type
		if inner.Kind() == reflect.Slice {
			inner = inner.Elem()
		}
		if inner.Kind() == reflect.Struct {
			known[key] = keysOf(inner, key)[key]
		}
	}
	return known
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}

// strictly is the decoding hook. It lets one value stand for a list, and
// refuses every conversion that would change a value.
func strictly(from, to reflect.Value) (any, error) {
	value := from.Interface()
	number := from.CanInt() || from.CanUint() || from.CanFloat()
	want := ""
	switch to.Kind() {
	case reflect.Slice:
		if from.Kind() != reflect.Slice {
			return []any{value}, nil
		}
	case reflect.Struct:
		if from.Kind() != reflect.Map {
			want = "keys with values, among " + strings.Join(keysOf(to.Type(), "")[""], ", ")
		} else if keys, ok := value.(map[string]any); ok {
			return moveLists(keys, to.Type())
		}
	case reflect.String:
		if number && to.Type() == reflect.TypeFor[Word]() {
			return fmt.Sprint(value), nil
		}
		if from.Kind() != reflect.String {
			want = "text in quotes"
		}
	case reflect.Bool:
		if from.Kind() != reflect.Bool {
			want = "true or false"
		}
	case reflect.Float64:
		if !number || from.CanFloat() && (math.IsNaN(from.Float()) || math.IsInf(from.Float(), 0)) {
			want = "a number"
		}
	case reflect.Int, reflect.Uint64:
		switch {
		case !number, from.CanInt() && from.Int() < 0, from.CanFloat() && (from.Float() < 0 || from.Float() != math.Trunc(from.Float())):
			want = "a whole number, 0 or more"
		case from.CanFloat() && from.Float() >= 1<<53, from.CanUint() && to.Kind() == reflect.Int && from.Uint() > math.MaxInt:
			want = "a whole number below 2^53" // beyond which a float64 has lost digits
		}
	}
	if want != "" {
		return nil, fmt.Errorf("want %s, not %s", want, describe(from))
	}
	return value, nil
}

// moveLists hands each list under a key of one value to the field that takes it.
func moveLists(keys map[string]any, section reflect.Type) (map[string]any, error) {
	moved := make(map[string]any, len(keys))
	for key, value := range keys {
		moved[strings.ToLower(key)] = value
	}
	for field := range section.Fields() {
		single, several := field.Tag.Get("listOf"), keyOf(field)
		switch value, given := moved[single]; {
		case !given:
		case moved[several] != nil:
			return nil, fmt.Errorf("give %s or %s, not both", single, several)
		case reflect.ValueOf(value).Kind() == reflect.Slice:
			moved[several] = value
			delete(moved, single)
		}
	}
	return moved, nil
}

func describe(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Map:
		return "keys with values"
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return fmt.Sprintf("the text %q", v.String())
	}
	return fmt.Sprint(v.Interface())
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
