// Package flags makes the command's flags from the settings that [config.File]
// defines, and words errors so that they name those flags.
package flags

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/internal/base/bytesize"
	"github.com/doccls/doccls/internal/base/setting"
)

// A Definition is what the tags of a key say about its flag.
type Definition struct {
	Key, Name, Help, Default string
	// Option is the Go option that it sets, such as "Options.MaxSize", or "".
	Option string
	// Verb is the only one that takes the key, or "".
	Verb string
	// Field is the key's index in its struct.
	Field int
}

// Of lists the keys of a section of the file that stand for flags.
func Of[T config.File | config.Data]() (all []Definition) {
	for field := range reflect.TypeFor[T]().Fields() {
		tag := field.Tag.Get
		key, _, _ := strings.Cut(tag("json"), ",")
		if key != "" && tag("flag") != "-" {
			name := strings.ReplaceAll(cmp.Or(tag("listOf"), key), "_", "-")
			all = append(all, Definition{key, name, tag("help"), tag("default"), tag("option"), tag("flag"), field.Index[0]})
		}
	}
	return all
}

var definitions = sync.OnceValue(Of[config.File])

// Declare adds the flag of a setting, which fills *to.
func Declare[T any](flags *pflag.FlagSet, name string, to *T) {
	i := slices.IndexFunc(definitions(), func(d Definition) bool { return d.Name == name })
	definitions()[i].declare(flags, reflect.ValueOf(to))
}

// DeclareOptions adds a flag for each option of *to, whose type the options call
// typeName, but those that are declared already or are for one verb. Names,
// if any, choose the flags instead.
func DeclareOptions[T any](flags *pflag.FlagSet, typeName string, to *T, names ...string) {
	for _, d := range definitions() {
		field, ok := strings.CutPrefix(d.Option, typeName+".")
		if ok && flags.Lookup(d.Name) == nil && (names == nil && d.Verb == "" || slices.Contains(names, d.Name)) {
			d.declare(flags, reflect.ValueOf(to).Elem().FieldByName(field).Addr())
		}
	}
}

func (d Definition) declare(flags *pflag.FlagSet, to reflect.Value) {
	help := strings.NewReplacer("<", "`", ">", "`").Replace(d.Help)
	if to.Elem().Kind() == reflect.String {
		to = to.Convert(reflect.TypeFor[*string]())
	}
	switch p := to.Interface().(type) {
	case pflag.Value:
		flags.Var(p, d.Name, help)
	case *int64:
		flags.Var((*bytesize.Size)(p), d.Name, help)
	case *string:
		flags.StringVar(p, d.Name, *p, help)
	case *[]string:
		flags.StringArrayVar(p, d.Name, *p, help)
	case *bool:
		flags.BoolVar(p, d.Name, *p, help)
	case *int:
		flags.IntVar(p, d.Name, *p, help)
	case *uint64:
		flags.Uint64Var(p, d.Name, *p, help)
	case *float64:
		flags.Float64Var(p, d.Name, *p, help)
	case *time.Duration:
		flags.DurationVar(p, d.Name, *p, help)
	default:
		panic(fmt.Sprintf("--%s cannot fill a %T", d.Name, p))
	}
	if flag := flags.Lookup(d.Name); d.Default != "" {
		_ = flag.Value.Set(d.Default) // A test tries each default.
		flag.DefValue = flag.Value.String()
	}
}

// Message returns that of err as the command words it, with flags in place of options.
func Message(err error) string { return setting.Reword(err, Name) }

// Name returns the name of the flag that sets a Go option, or "".
func Name(option string) string {
	if i := slices.IndexFunc(definitions(), func(d Definition) bool { return d.Option == option }); i >= 0 {
		return definitions()[i].Name
	}
	return ""
}

// InText is [Message] for an error that came from another process, as text.
func InText(message string) string {
	return regexp.MustCompile(`\w+\.\w+`).ReplaceAllStringFunc(message, func(word string) string {
		if name := Name(word); name != "" {
			return "--" + name
		}
		return word
	})
}
