package expr

import (
	"strconv"
	"strings"
)

// How tightly each form holds together, from loosest to tightest.
const (
	bindSum = iota
	bindScale
	bindProduct
	bindPower
	bindCall
)

// An operator is a kernel that is not written as a call.
type operator interface{ binding() int }

func binding(n Node) int {
	if o, ok := n.(operator); ok {
		return o.binding()
	}
	return bindCall
}

// join prints the operands of parent, each in parentheses unless it binds more
// tightly than parent does.
func join(parent Node, separator string) string {
	var parts []string
	for _, o := range Operands(parent) {
		s := o.String()
		if binding(o) <= binding(parent) {
			s = "(" + s + ")"
		}
		parts = append(parts, s)
	}
	return strings.Join(parts, separator)
}

func number(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }
