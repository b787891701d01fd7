package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"

	"github.com/doccls/doccls/internal/base/setting"
)

// locate finds the line of each key and list element, with the same parsers as
// viper uses. The error lacks only the file's name.
func locate(format string, text []byte) (places, *Error) {
	var ps places
	var fault *Error
	switch format {
	case "yaml", "yml":
		fault = ps.readYAML(text)
	case "json":
		fault = ps.readJSON(text)
	case "toml":
		fault = ps.readTOML(text)
	default:
		fault = &Error{Err: errors.New("the name of an experiment file must end in .yaml, .yml, .toml or .json")}
	}
	return ps, fault
}

var errNoMapping = setting.Errorf("want keys with values; %v an example",
	setting.Phrase{Library: "config.Starter returns", Command: "doccls experiment --init prints"})

// syntaxError takes the line out of a YAML or TOML parser's error.
func syntaxError(err error) *Error {
	if wrapped := (viper.ConfigParseError{}); errors.As(err, &wrapped) {
		err = wrapped.Unwrap()
	}
	if bad := (*toml.DecodeError)(nil); errors.As(err, &bad) {
		line, _ := bad.Position()
		return &Error{Line: line, Err: err}
	}
	line := 0
	if _, scanErr := fmt.Sscanf(err.Error(), "yaml: line %d:", &line); scanErr == nil {
		err = errors.New(strings.TrimPrefix(err.Error(), fmt.Sprintf("yaml: line %d: ", line)))
	}
	return &Error{Line: line, Err: err}
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}

func (ps *places) readYAML(text []byte) *Error {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root, second yaml.Node
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return syntaxError(err)
	}
	if err := decoder.Decode(&second); err == nil {
		return &Error{Line: second.Line, Err: errors.New("a second YAML document; a file holds one experiment")}
	} else if !errors.Is(err, io.EOF) {
		return syntaxError(err)
	}
	if root.Content[0].Kind != yaml.MappingNode {
		return &Error{Line: root.Line, Err: errNoMapping}
	}
	return ps.walkYAML("", root.Content[0])
}

func (ps *places) walkYAML(key string, n *yaml.Node) *Error {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if n.Tag == "!!null" || n.Kind != yaml.ScalarNode && len(n.Content) == 0 {
		ps.markEmpty()
	}
	for i, child := range n.Content {
		var inner string
		var fault *Error
		switch {
		case n.Kind == yaml.SequenceNode:
			inner, fault = ps.addElement(key, i, child.Line)
		case i%2 == 0:
			continue
		default:
			inner, fault = ps.addKey(key, n.Content[i-1].Value, n.Content[i-1].Line)
		}
		if fault == nil {
			fault = ps.walkYAML(inner, child)
		}
		if fault != nil {
			return fault
		}
	}
	return nil
}

func (ps *places) readJSON(text []byte) *Error {
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		fault := &Error{Err: err}
		if bad := (*json.SyntaxError)(nil); errors.As(err, &bad) {
			fault.Line = lineAt(text, max(int(bad.Offset)-1, 0))
		}
		return fault
	}
	if bytes.TrimSpace(text)[0] != '{' {
		return &Error{Line: 1, Err: errNoMapping}
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return ps.walkJSON("", decoder, text)
}

// walkJSON reads one value of a text that is known to be valid.
func (ps *places) walkJSON(key string, d *json.Decoder, text []byte) *Error {
	token, _ := d.Token()
	open, nested := token.(json.Delim)
	if token == nil || nested && !d.More() {
		ps.markEmpty()
	}
	if !nested {
		return nil
	}
	for i := 0; d.More(); i++ {
		rest := bytes.TrimLeft(text[d.InputOffset():], ", \t\r\n")
		line := lineAt(text, len(text)-len(rest))
		var inner string
		var fault *Error
		if open == '[' {
			inner, fault = ps.addElement(key, i, line)
		} else {
			name, _ := d.Token()
			inner, fault = ps.addKey(key, fmt.Sprint(name), line)
		}
		if fault == nil {
			fault = ps.walkJSON(inner, d, text)
		}
		if fault != nil {
			return fault
		}
	}
	_, _ = d.Token() // the closing bracket
	return nil
}

// A tomlWalk is the state of one reading of a TOML text.
type tomlWalk struct {
	*places
	text []byte
	// tables counts the [[tables]] of each name so far.
	tables map[string]int
	line   int
}

func (ps *places) readTOML(text []byte) *Error {
	var parser unstable.Parser
	parser.Reset(text)
	w := tomlWalk{places: ps, text: text, tables: map[string]int{}}
	table := ""
	for parser.NextExpression() {
		var fault *Error
		switch n := parser.Expression(); n.Kind {
		case unstable.KeyValue:
			fault = w.pair(table, n)
		case unstable.Table:
			table, fault = w.key("", n)
		case unstable.ArrayTable:
			if table, fault = w.key("", n); fault == nil {
				w.tables[table]++
				table, fault = ps.addElement(table, w.tables[table]-1, w.line)
			}
		}
		if fault != nil {
			return fault
		}
	}
	if parser.Error() != nil {
		// Only the full decoder's errors have a position.
		if err := toml.Unmarshal(text, new(struct{})); err != nil {
			return syntaxError(err)
		}
		return syntaxError(parser.Error())
	}
	return nil
}

// key records the parts of a dotted key. All may repeat but the last part of a
// pair's or a plain table's.
func (w *tomlWalk) key(key string, n *unstable.Node) (string, *Error) {
	for parts := n.Key(); parts.Next(); {
		name := string(parts.Node().Data)
		w.line = lineAt(w.text, int(parts.Node().Raw.Offset))
		seen, ok := w.exact(childKey(key, name))
		if ok && seen.name == name && (!parts.IsLast() || n.Kind == unstable.ArrayTable) {
			key = seen.key
			continue
		}
		var fault *Error
		if key, fault = w.addKey(key, name, w.line); fault != nil {
			return "", fault
		}
	}
	return key, nil
}

func (w *tomlWalk) pair(table string, n *unstable.Node) *Error {
	key, fault := w.key(table, n)
	if fault != nil {
		return fault
	}
	return w.value(key, n.Value())
}

func (w *tomlWalk) value(key string, n *unstable.Node) *Error {
	if n.Kind != unstable.Array && n.Kind != unstable.InlineTable {
		return nil
	}
	i := 0
	for children := n.Children(); children.Next(); i++ {
		child := children.Node()
		var inner string
		var fault *Error
		if n.Kind == unstable.InlineTable {
			fault = w.pair(key, child)
		} else {
			if child.Raw.Length > 0 {
				w.line = lineAt(w.text, int(child.Raw.Offset))
			}
			if inner, fault = w.addElement(key, i, w.line); fault == nil {
				fault = w.value(inner, child)
			}
		}
		if fault != nil {
			return fault
		}
	}
	if i == 0 {
		w.markEmpty()
	}
	return nil
}
