package expr

import (
	"fmt"
	"slices"
)

// Field is Of on one named field in place of the text.
type Field struct {
	Name string
	Of   Node
}

var fieldFunction = function{
	name: "field", signature: "name kernel", example: `field("subject", words(1))`,
	build: func(c *call) Node {
		c.require("name")
		n := Field{c.text("name"), c.kernel()}
		if c.err != nil {
			return nil
		}
		c.check("kernel", !ReadsVector(n), "reads a field's text, and linear reads the numeric row; move linear outside field")
		return n
	},
}

func (n Field) String() string                 { return fmt.Sprintf("field(%q, %v)", n.Name, n.Of) }
func (n Field) rebuild(f func(Node) Node) Node { return Field{n.Name, f(n.Of)} }
func (n Field) dimensions(s Sizes) float64     { return n.Of.dimensions(s) }
func (n Field) rule() Rule                     { return OnField{n.Name} }

// Fields returns the names of the fields that n reads, each once.
func Fields(n Node) []string {
	var names []string
	for field := range Bases(n) {
		if field != "" && !slices.Contains(names, field) {
			names = append(names, field)
		}
	}
	return names
}
