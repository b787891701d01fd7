package expr

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// An argument is a kernel, or a literal in value.
type argument struct {
	at     int
	kernel Node
	value  token
	upTo   *token // the end of a range
}

// A call holds a function's arguments by parameter. Its methods check and
// convert them, and leave any fault with the parser.
type call struct {
	*parser
	function
	at         int
	parameters []string
	arguments  []*argument // nil where none was given
}

func (p *parser) call() Node {
	t := p.advance()
	i := slices.IndexFunc(functions, func(f function) bool { return f.name == t.text })
	if i < 0 {
		var names []string
		for _, f := range functions {
			names = append(names, f.name)
		}
		p.failf(t.at, "unknown kernel %v; %s", t, suggest(t.text, names))
		return nil
	}
	c := &call{parser: p, function: functions[i], at: t.at, parameters: strings.Fields(functions[i].signature)}
	c.arguments = make([]*argument, len(c.parameters))
	if p.token.is("(") {
		p.parenthesised("a comma or )", c.readArguments)
	}
	if p.err != nil {
		return nil
	}
	n := c.build(c)
	if !Definite(n) {
		p.indefinite = append(p.indefinite, t)
	}
	return n
}

func (c *call) readArguments() {
	named := false
	for position := 0; !c.token.is(")") && c.token.kind != end; position++ {
		if c.more != nil && position >= len(c.parameters) {
			c.parameters = append(c.parameters, c.more(position))
			c.arguments = append(c.arguments, nil)
		}
		at, slot := c.token.at, position
		switch {
		case c.token.kind == name && c.peek().is("="):
			named, slot = true, c.slot(c.advance())
			c.advance()
		case named:
			c.failf(at, "an argument after a named one needs its name too, as in %s", c.example)
		case position >= len(c.parameters):
			c.failf(at, "too many arguments; write %s", c.example)
		}
		if c.err != nil {
			return
		}
		if c.arguments[slot] != nil {
			c.failf(at, "%s is given twice; keep one", c.parameters[slot])
		}
		c.arguments[slot] = c.readArgument(c.parameters[slot])
		if !c.accept(",") {
			return
		}
	}
}

// slot returns the position of the parameter that t names.
func (c *call) slot(t token) int {
	i := slices.Index(c.parameters, t.text)
	switch {
	case i >= 0:
	case t.text == c.foreign:
		c.failf(t.at, "%s", c.advice)
	case len(c.parameters) == 0:
		c.failf(t.at, "%s takes no arguments", c.name)
	default:
		c.failf(t.at, "%s has no argument %v; %s", c.name, t, suggest(t.text, c.parameters))
	}
	return i
}

func (c *call) readArgument(parameter string) *argument {
	a := &argument{at: c.token.at}
	if parameter == "kernel" {
		a.kernel = c.sum()
		return a
	}
	negative := c.accept("-")
	a.value = c.advance()
	if negative {
		a.value.value = 0 - a.value.value
	}
	switch {
	case a.value.kind == symbol || a.value.kind == end || c.token.is("(") || negative && a.value.kind != numeral:
		c.failf(a.at, "expected a value for %s, as in %s", parameter, c.example)
	case parameter == "n" && c.accept(".."):
		upTo := c.advance()
		a.upTo = &upTo
	case parameter == "n" && (c.token.is("-") || c.token.is(":")):
		c.failf(c.token.at, "write a range with two dots, as in %s", c.example)
	}
	return a
}

// get returns the argument for a parameter, or nil.
func (c *call) get(parameter string) *argument {
	return c.arguments[slices.Index(c.parameters, parameter)]
}

// require is get for an argument that has no default.
func (c *call) require(parameter string) *argument {
	a := c.get(parameter)
	if a == nil {
		c.failf(c.at, "%s needs its argument %s, as in %s", c.name, parameter, c.example)
		return &argument{at: c.at}
	}
	return a
}

func (c *call) kernel() Node { return c.require("kernel").kernel }

// check fails at a parameter's argument unless ok.
func (c *call) check(parameter string, ok bool, problem string) {
	if !ok {
		at := c.at
		if a := c.get(parameter); a != nil {
			at = a.at
		}
		c.failf(at, "%s %s", parameter, problem)
	}
}

func (c *call) number(parameter string, preset float64) float64 {
	a := c.get(parameter)
	if a == nil {
		return preset
	}
	c.check(parameter, a.value.kind == numeral, "must be a number, as in "+c.example)
	return a.value.value
}

func (c *call) positive(parameter string, preset float64) float64 {
	v := c.number(parameter, preset)
	c.check(parameter, v > 0, "must be greater than 0")
	return v
}

func (c *call) unsigned(parameter string, preset float64) float64 {
	v := c.number(parameter, preset)
	c.check(parameter, v >= 0, "must not be negative")
	return v
}

// weight reads a number whose sign the kernel's validity depends on.
func (c *call) weight(parameter string, preset float64) float64 {
	v := c.number(parameter, preset)
	c.check(parameter, v >= 0, "must not be negative, or the kernel need not be positive semi-definite")
	return v
}

func (c *call) whole(parameter string, preset, least, most int) int {
	v := c.number(parameter, float64(preset))
	c.check(parameter, isWhole(v, least, most), "must be a whole number from "+strconv.Itoa(least)+" to "+strconv.Itoa(most))
	return int(v)
}

func isWhole(v float64, least, most int) bool {
	return v == math.Trunc(v) && float64(least) <= v && v <= float64(most)
}

// choice returns the position of the argument among choices, or 0 if none is given.
func (c *call) choice(parameter string, choices ...string) int {
	a := c.get(parameter)
	if a == nil {
		return 0
	}
	i := slices.Index(choices, a.value.text)
	if i < 0 {
		c.failf(a.at, "%s cannot be %v; %s", parameter, a.value, suggest(a.value.text, choices))
	}
	return max(i, 0)
}

func (c *call) truth(parameter string) bool { return c.choice(parameter, "false", "true") == 1 }

// text reads a string. One that is a single word may come without quotes,
// which a shell tends to eat.
func (c *call) text(parameter string) string {
	a := c.get(parameter)
	if a == nil {
		return ""
	}
	c.check(parameter, a.value.text != "" && a.value.value >= 0, "must be a string that is not empty, as in "+c.example)
	return a.value.text
}
