package config

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
)

// A place is the path of a value, such as "data[0].train[0]", and how the file
// writes that where one value stands for a list: "data.train".
type place struct{ key, written string }

func (p place) member(name string) place {
	return place{strings.TrimPrefix(p.key+"."+name, "."), strings.TrimPrefix(p.written+"."+name, ".")}
}

// decode sets to from what a parser made of the file, and holds it to a rule. It
// refuses every conversion that would change a value.
func (f *File) decode(at place, from, to reflect.Value, r rule) error {
	f.written[at.key] = at.written
	if from.Kind() == reflect.Interface {
		from = from.Elem()
	}
	switch {
	case !from.IsValid(), (from.Kind() == reflect.Slice || from.Kind() == reflect.Map) && from.Len() == 0 && at.key != "":
		return f.Errorf(at.key, "has no value; give it one or remove it")
	case to.Kind() == reflect.Slice:
		return f.decodeList(at, from, to, r)
	case to.Kind() == reflect.Struct && from.Kind() == reflect.Map && from.Type().Key().Kind() == reflect.String:
		return f.decodeSection(at, from, to)
	}
	if want := mismatch(from, to.Type()); want != "" {
		return f.Errorf(at.key, "want %s, not %s", want, describe(from))
	}
	if to.Kind() == reflect.String {
		from = reflect.ValueOf(fmt.Sprint(from))
	}
	if to.Set(from.Convert(to.Type())); r.check == nil {
		return nil
	}
	if err := r.check(to); err != nil {
		return f.Errorf(at.key, "%w", err)
	}
	return nil
}

func (f *File) decodeList(at place, from, to reflect.Value, r rule) error {
	if from.Kind() != reflect.Slice {
		to.Set(reflect.MakeSlice(to.Type(), 1, 1))
		return f.decode(place{at.key + "[0]", at.written}, from, to.Index(0), r)
	}
	to.Set(reflect.MakeSlice(to.Type(), from.Len(), from.Len()))
	seen := map[string]bool{}
	for i := range from.Len() {
		item := place{fmt.Sprintf("%s[%d]", at.key, i), fmt.Sprintf("%s[%d]", at.written, i)}
		if err := f.decode(item, from.Index(i), to.Index(i), r); err != nil {
			return err
		}
		text := fmt.Sprint(to.Index(i))
		if seen[text] && to.Index(i).Kind() != reflect.Struct {
			return f.Errorf(item.key, "%q is listed twice", text)
		}
		seen[text] = true
	}
	return nil
}

func (f *File) decodeSection(at place, from, to reflect.Value) error {
	values, given := maps.Collect(from.Seq2()), map[string]string{}
	for _, spelled := range slices.SortedFunc(maps.Keys(values), func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) }) {
		name, value := strings.ToLower(spelled.String()), values[spelled]
		field, known := fieldOf(to.Type(), name)
		if !known {
			return f.Errorf(at.key, "unknown key %q; %s", spelled, advise(name, to.Type()))
		}
		if several, _ := fieldOf(to.Type(), name+"s"); several.Tag.Get("listOf") == name && value.Elem().Kind() == reflect.Slice {
			field = several
		}
		single := cmp.Or(field.Tag.Get("listOf"), name)
		if earlier, twice := given[single]; twice {
			return f.Errorf(at.key, "give %q or %q, not both", earlier, spelled)
		}
		given[single] = spelled.String()
		member := place{at.member(keyOf(field)).key, at.member(name).written}
		if err := f.decode(member, value, to.FieldByIndex(field.Index), rules[field.Tag.Get("want")]); err != nil {
			return err
		}
	}
	return nil
}

// mismatch says what is wanted, if a value does not fit a type.
func mismatch(from reflect.Value, to reflect.Type) (want string) {
	number := from.CanInt() || from.CanUint() || from.CanFloat()
	x := math.NaN()
	if number {
		x = from.Convert(reflect.TypeFor[float64]()).Float()
	}
	switch kind := to.Kind(); {
	case kind == reflect.Struct:
		return "keys with values, among " + strings.Join(keysOf(to), ", ")
	case kind == reflect.String && from.Kind() != reflect.String && (!number || to != reflect.TypeFor[Word]()):
		return "text in quotes"
	case kind == reflect.Bool && from.Kind() != reflect.Bool:
		return "true or false"
	case kind == reflect.Float64 && !(math.Abs(x) <= math.MaxFloat64):
		return "a number"
	case kind != reflect.Int && kind != reflect.Uint64:
	case x < 0 || x != math.Trunc(x):
		return "a whole number, 0 or more"
	case x >= 1<<53 && (from.CanFloat() || kind == reflect.Int):
		return "a whole number below 2^53" // beyond which a float64 has lost digits
	}
	return ""
}

func describe(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Map:
		return "keys with values"
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return fmt.Sprintf("the text %q", v)
	}
	return fmt.Sprint(v)
}

// advise suggests a key for an unknown one, or the section where it belongs.
func advise(name string, section reflect.Type) string {
	switch {
	case slices.Contains(keysOf(reflect.TypeFor[File]()), name):
		return "it belongs at the top of the file"
	case slices.Contains(keysOf(reflect.TypeFor[Data]()), name):
		return `it belongs under "data"`
	case slices.Contains(keysOf(reflect.TypeFor[Validation]()), name):
		return `it belongs under "validation"`
	}
	return suggest(name, keysOf(section))
}

// keyOf returns "" for a field that is no key.
func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}

func keysOf(section reflect.Type) (keys []string) {
	for _, field := range reflect.VisibleFields(section) {
		if keyOf(field) != "" {
			keys = append(keys, keyOf(field))
		}
	}
	return keys
}

func fieldOf(section reflect.Type, key string) (reflect.StructField, bool) {
	for _, field := range reflect.VisibleFields(section) {
		if keyOf(field) == key && key != "" {
			return field, true
		}
	}
	return reflect.StructField{}, false
}
