package config

import (
	"fmt"
	"strings"
)

// A place is where a key, or an element of a list, stands in a file.
type place struct {
	// key is the whole path in lower case, such as "data[0].train".
	key string
	// parent is the key of the mapping or list around it.
	parent string
	// name is the key's last part, as it was written.
	name    string
	line    int
	element bool
	// empty is a null, or a list or mapping with nothing in it.
	empty bool
}

// section returns the key of the struct that the place is in, without indices.
func (p place) section() string {
	parent := p.parent
	if p.element {
		parent = parent[:max(strings.LastIndexByte(parent, '.'), 0)]
	}
	return withoutIndices(parent)
}

func withoutIndices(key string) string {
	parts := strings.Split(key, ".")
	for i := range parts {
		parts[i], _, _ = strings.Cut(parts[i], "[")
	}
	return strings.Join(parts, ".")
}

// places lists a file's places in the order in which they are written.
type places []place

// maxPlaces bounds the work on a file that is not an experiment file, and on
// YAML aliases that multiply each other.
const maxPlaces = 5000

// addKey records a key of the mapping at parent, and returns its path.
func (ps *places) addKey(parent, name string, line int) (string, *Error) {
	key := childKey(parent, name)
	if first, ok := ps.exact(key); ok {
		return "", &Error{Line: line, Err: fmt.Errorf("key %q is already given on line %d", name, first.line)}
	}
	return ps.add(place{key: key, parent: parent, name: name, line: line})
}

func childKey(parent, name string) string {
	if parent == "" {
		return strings.ToLower(name)
	}
	return parent + "." + strings.ToLower(name)
}

// addElement records an element of the list at parent, and returns its path.
func (ps *places) addElement(parent string, index, line int) (string, *Error) {
	return ps.add(place{key: fmt.Sprintf("%s[%d]", parent, index), parent: parent, line: line, element: true})
}

func (ps *places) add(p place) (string, *Error) {
	if len(*ps) == maxPlaces || len(p.key) > 200 {
		return "", &Error{Line: p.line, Err: fmt.Errorf("too large or too deep for an experiment file")}
	}
	*ps = append(*ps, p)
	return p.key, nil
}

// markEmpty notes that the newest place has no value.
func (ps places) markEmpty() {
	if len(ps) > 0 {
		ps[len(ps)-1].empty = true
	}
}

func (ps places) exact(key string) (place, bool) {
	for _, p := range ps {
		if p.key == key {
			return p, true
		}
	}
	return place{}, false
}

// find is exact, but knows that "c[0]" may be written as "c".
func (ps places) find(key string) (place, bool) {
	if p, ok := ps.exact(key); ok {
		return p, true
	}
	short := strings.ReplaceAll(key, "[0]", "")
	for _, p := range ps {
		if strings.ReplaceAll(p.key, "[0]", "") == short {
			return p, true
		}
	}
	return place{}, false
}

// written returns a key as the file has it.
func (ps places) written(key string) string {
	if p, ok := ps.find(key); ok {
		return p.key
	}
	return key
}

// line returns the line of a key or of the nearest key around it, or 0.
func (ps places) line(key string) int {
	for ; key != ""; key = key[:max(strings.LastIndexAny(key, ".["), 0)] {
		if p, ok := ps.find(key); ok {
			return p.line
		}
	}
	return 0
}
