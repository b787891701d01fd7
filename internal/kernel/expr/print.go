package expr

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/doccls/doccls/ngram"
)

// How tightly each form holds together, from loosest to tightest.
const (
	bindSum = iota
	bindScale
	bindProduct
	bindPower
	bindCall
)

func binding(n Node) int {
	switch n.(type) {
	case Sum:
		return bindSum
	case Scale:
		return bindScale
	case Product:
		return bindProduct
	case Power:
		return bindPower
	}
	return bindCall
}

// join prints the operands of parent, each in parentheses unless it binds more
// tightly than parent does.
func join(parent Node, separator string) string {
	var parts []string
	for _, o := range parent.Operands() {
		s := o.String()
		if binding(o) <= binding(parent) {
			s = "(" + s + ")"
		}
		parts = append(parts, s)
	}
	return strings.Join(parts, separator)
}

func number(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }

func (n Spectrum) String() string {
	s := "words("
	if n.Spec.Unit == ngram.Chars {
		s = "chars("
	}
	s += strconv.Itoa(n.Spec.Min)
	if n.Spec.Max != n.Spec.Min {
		s += ".." + strconv.Itoa(n.Spec.Max)
	}
	if n.Spec.InWord {
		s += ", inword=true"
	}
	if n.Spec.Punct {
		s += ", punct=true"
	}
	w := n.Weighting
	switch {
	case w.TF == ngram.Log && w.IDF == 1:
		s, w.IDF = s+", weight=tfidf", 0
	case w.TF == ngram.Binary && w.IDF == 0 && w.Contrast == 0:
		s += ", weight=binary"
	case w.TF == ngram.Binary:
		s += ", tf=binary"
	case w.TF == ngram.Log:
		s += ", tf=log"
	}
	if w.IDF != 0 {
		s += ", idf=" + number(w.IDF)
	}
	if w.Contrast != 0 {
		s += ", contrast=" + number(w.Contrast)
	}
	if w.MinDF != 0 {
		s += ", min_df=" + strconv.Itoa(w.MinDF)
	}
	return s + ")"
}

func (n Subsequence) String() string {
	s := fmt.Sprintf("subsequence(%d, decay=%s", n.K, number(n.Decay))
	if n.Unit == ngram.Words {
		s += ", unit=words"
	}
	return s + ")"
}

func (n Mismatch) String() string {
	if n.Alphabet == "" {
		return fmt.Sprintf("mismatch(%d, %d)", n.K, n.M)
	}
	return fmt.Sprintf("mismatch(%d, %d, alphabet=%q)", n.K, n.M, n.Alphabet)
}

func (Linear) String() string    { return "linear" }
func (n Sum) String() string     { return join(n, " + ") }
func (n Product) String() string { return join(n, " * ") }
func (n Scale) String() string   { return number(n.Weight) + "*" + join(n, "") }
func (n Power) String() string   { return join(n, "") + "^" + strconv.Itoa(n.Degree) }
func (n Norm) String() string    { return fmt.Sprintf("norm(%v)", n.Of) }
func (n Exp) String() string     { return fmt.Sprintf("exp(%v)", n.Of) }
func (n Field) String() string   { return fmt.Sprintf("field(%q, %v)", n.Name, n.Of) }

func (n Poly) String() string {
	return fmt.Sprintf("poly(%v, degree=%d, c=%s)", n.Of, n.Degree, number(n.C))
}

func (n Gaussian) String() string {
	return fmt.Sprintf("gaussian(%v, sigma=%s)", n.Of, number(n.Sigma))
}

func (n Laplacian) String() string {
	return fmt.Sprintf("laplacian(%v, alpha=%s)", n.Of, number(n.Alpha))
}

func (n Sigmoid) String() string {
	return fmt.Sprintf("sigmoid(%v, a=%s, b=%s)", n.Of, number(n.A), number(n.B))
}

func (n Series) String() string {
	parts := []string{n.Of.String()}
	for _, a := range n.Coefficients {
		parts = append(parts, number(a))
	}
	return "series(" + strings.Join(parts, ", ") + ")"
}
