package pipe

import (
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/kernel/expr"
)

var errProtocol = errors.New("the doccls program and the Python package are of different releases")

// A fault is an error as Python raises it.
type fault struct {
	// Kind is "parameter", "data", "model", "file" or "process".
	Kind      string `json:"kind"`
	Message   string `json:"message"`
	Parameter string `json:"parameter,omitempty"`
}

// A parameterError is the fault of the parameter with this key.
type parameterError struct {
	key string
	error
}

func (e parameterError) Unwrap() error { return e.error }

// A fileError is a failure to write a file.
type fileError struct{ error }

// faultOf words a request's error for a Python program, or for Spark's command line.
func faultOf(err error, r *request) *fault {
	f := &fault{Kind: "data", Message: inPython(err)}
	_, unwritten := errors.AsType[fileError](err)
	_, unread := errors.AsType[*fs.PathError](err)
	_, noEncoder := errors.AsType[embedding.Error](err)
	if e, ok := errors.AsType[parameterError](err); ok {
		f.Parameter = e.key
	} else if _, ok := errors.AsType[*expr.Error](err); ok || noEncoder && modelVerbs[r.Verb] == nil {
		f.Parameter = "kernel"
	} else if e, ok := errors.AsType[*setting.Error](err); ok && len(e.Settings) > 0 {
		f.Parameter = parameterOf(e.Settings[len(e.Settings)-1].Option)
	}
	name := f.Parameter
	if r.Verb == "annotate" {
		f.Message, name = flags.Message(err), "--"+strings.ReplaceAll(name, "_", "-")
	}
	switch {
	case errors.Is(err, errProtocol):
		f.Kind = "process"
	case noEncoder && f.Parameter == "", errors.Is(err, classifier.ErrNotModel), errors.Is(err, classifier.ErrDamaged), errors.Is(err, classifier.ErrNewerRelease):
		f.Kind = "model"
	case f.Parameter != "":
		if f.Kind = "parameter"; !slices.Contains(word.FindAllString(f.Message, -1), name) {
			f.Message = name + ": " + f.Message
		}
	case unwritten || unread:
		f.Kind = "file"
	}
	return f
}

var (
	word = regexp.MustCompile(`[\w-]+`)
	// goName matches an option or a function as the library's errors name it, and any value after it.
	goName = regexp.MustCompile(`\b(\w+\.\w+)(?: = ([\w-]+))?`)
)

// arguments are what Python has in place of columns and functions.
var arguments = map[string]string{
	"Schema.Text": "X", "Schema.Labels": "y", "Schema.Target": "y", "Schema.Group": "groups", "Schema.Time": "times",
	"sparsekernel.Gram": "doccls.gram",
}

// parameterOf returns the Python name of a Go option, or "".
func parameterOf(option string) string {
	if name, ok := arguments[option]; ok {
		return name
	}
	for _, d := range flags.Of[config.File]() {
		if d.Option == option {
			return d.Key
		}
	}
	return ""
}

// inPython returns an error's message with parameters in place of options.
func inPython(err error) string {
	return goName.ReplaceAllStringFunc(err.Error(), func(match string) string {
		parts := goName.FindStringSubmatch(match)
		switch name := parameterOf(parts[1]); {
		case name == "":
			return match
		case parts[2] == "":
			return name
		default:
			return name + `="` + parts[2] + `"`
		}
	})
}
