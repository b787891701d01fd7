package expr

import (
	"math"

	"github.com/doccls/doccls/internal/base/setting"
)

const (
	// DefaultDepth is how deeply parentheses may nest unless the caller says otherwise.
	DefaultDepth = 64
	// MostDepth is the depth beyond which no caller can lift the limit.
	MostDepth = 10_000
	// maxDegree bounds a power; beyond it every value but 0 and ±1 leaves float64.
	maxDegree = 1 << 20
)

const negativeWeight = "a negative weight or a difference of kernels can make K(x,x) negative, which no inner product is; add kernels with weights ≥ 0"

// Parse reads an expression. A failure is an *Error.
func Parse(s string) (Node, error) { return ParseDepth(s, DefaultDepth) }

// ParseDepth is Parse with another limit on nesting; 0 means DefaultDepth.
//
//	sum     = product { "+" product }
//	product = factor { "*" factor }
//	factor  = number | primary [ "^" whole ]
//	primary = "(" sum ")" | name [ "(" [ argument { "," argument } ] ")" ]
func ParseDepth(s string, depth int) (Node, error) {
	if depth <= 0 {
		depth = DefaultDepth
	}
	p := &parser{source: s, limit: min(depth, MostDepth)}
	p.advance()
	n := p.sum()
	switch t := p.token; {
	case t.is(")"):
		p.failf(t.at, "this parenthesis closes nothing; remove it")
	case t.kind != end:
		p.unexpected("+, * or the end")
	}
	inner := p.indefinite
	if !Definite(n) {
		inner = inner[:len(inner)-1]
	}
	if len(inner) > 0 {
		p.failf(inner[0].at, "%s may only be outermost, since it is not positive semi-definite; move the rest inside it", inner[0].text)
	}
	if p.err != nil {
		return nil, p.err
	}
	return n, nil
}

type parser struct {
	source       string
	token        token
	depth, limit int
	indefinite   []token // the name in each call of such a kernel, innermost first
	err          *Error
}

func (p *parser) accept(s string) bool {
	if !p.token.is(s) {
		return false
	}
	p.advance()
	return true
}

func (p *parser) unexpected(want string) {
	switch t := p.token; {
	case t.is("-") || t.is("−"):
		p.failf(t.at, negativeWeight)
	case t.is("/"):
		p.failf(t.at, "there is no division; multiply by a decimal, as in 0.5*words(2), or use norm")
	case t.is("*"):
		p.failf(t.at, "expected %s, found %v; a power is written K^2", want, t)
	default:
		p.failf(t.at, "expected %s, found %v", want, t)
	}
}

func (p *parser) sum() Node {
	terms := []Node{p.product()}
	for p.accept("+") {
		terms = append(terms, p.product())
	}
	if len(terms) == 1 {
		return terms[0]
	}
	return Sum{terms}
}

func (p *parser) product() Node {
	var factors []Node
	at, weight, weighted := p.token.at, 1.0, false
	for more := true; more; more = p.accept("*") {
		if p.token.kind != numeral {
			factors = append(factors, p.power())
			continue
		}
		weight, weighted = weight*p.advance().value, true
		switch t := p.token; {
		case t.kind == name || t.is("("):
			p.failf(t.at, "put * between a weight and its kernel")
		case t.is("^"):
			p.failf(t.at, "only a kernel takes a power; write the number out")
		case t.is("/") || t.is("-"):
			p.unexpected("*")
		case math.IsInf(weight, 0):
			p.failf(at, "the weight is too large")
		}
	}
	var n Node = Product{factors}
	switch len(factors) {
	case 0:
		p.failf(at, "a number alone is not a kernel; multiply one, as in 2*words(1), or add a constant with poly(K, degree=1, c=1)")
	case 1:
		n = factors[0]
	}
	if weighted {
		return Scale{weight, n}
	}
	return n
}

func (p *parser) power() Node {
	n := p.primary()
	if !p.accept("^") {
		return n
	}
	t := p.advance()
	if t.kind != numeral || t.value != math.Trunc(t.value) || t.value > maxDegree {
		p.failf(t.at, "a power must be a whole number from 0 to %d, since others do not keep a kernel positive semi-definite", maxDegree)
	}
	if p.token.is("^") {
		p.failf(p.token.at, "a power of a power needs parentheses, as in (K^2)^3")
	}
	return Power{n, int(t.value)}
}

func (p *parser) primary() Node {
	switch {
	case p.token.kind == name:
		return p.call()
	case p.token.is("("):
		var n Node
		p.parenthesised("+, * or )", func() { n = p.sum() })
		return n
	}
	p.unexpected("a kernel such as words(1..3)")
	return nil
}

// parenthesised reads an opening parenthesis, what inside reads, and the closing one.
func (p *parser) parenthesised(want string, inside func()) {
	open := p.advance()
	p.depth++
	if p.depth > p.limit {
		if p.limit == MostDepth {
			p.failf(open.at, "nested more than %d deep, the most that %v allows", p.limit, setting.MaxKernelDepth)
		}
		p.failf(open.at, "nested more than %d deep; lift the limit with %v", p.limit, setting.MaxKernelDepth)
	}
	inside()
	p.depth--
	if p.token.kind == end {
		p.failf(open.at, "this parenthesis is never closed; add )")
	}
	if !p.accept(")") {
		p.unexpected(want)
	}
}

// peek returns the token after the current one.
func (p *parser) peek() token {
	ahead := *p
	ahead.advance()
	return ahead.token
}
