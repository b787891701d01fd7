package expr

import (
	"fmt"
	"iter"
	"slices"
)

// Bases yields, from left to right, each kernel in n that reads a document,
// with the field that it reads, or "" for the text.
func Bases(n Node) iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) { bases(n, "", yield) }
}

func bases(n Node, field string, yield func(string, Node) bool) bool {
	if f, ok := n.(Field); ok {
		field = f.Name
	}
	operands := n.Operands()
	if len(operands) == 0 {
		return yield(field, n)
	}
	for _, o := range operands {
		if !bases(o, field, yield) {
			return false
		}
	}
	return true
}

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

// Unfitted returns nil if n has a value without training documents, and
// otherwise an error that says what must be learned and how to do without it.
func Unfitted(n Node) error {
	for _, base := range Bases(n) {
		var what, remedy string
		switch b := base.(type) {
		case Spectrum:
			switch w := b.Weighting; {
			case w.IDF != 0:
				what, remedy = "idf comes from their document frequencies", "use tf=log or weight=binary"
			case w.Contrast != 0:
				what, remedy = "contrast comes from their labels", "leave it out"
			case w.MinDF > 0:
				what, remedy = "min_df comes from their document frequencies", "leave it out"
			}
		case Mismatch:
			if b.Alphabet == "" {
				what, remedy = "its alphabet comes from their characters", `name one, as in alphabet="acgt"`
			}
		}
		if what != "" {
			return fmt.Errorf("%v needs fitting to training documents, since %s; %s", base, what, remedy)
		}
	}
	return nil
}

// Definite reports whether n is positive semi-definite on every sample, which
// all kernels but sigmoid are.
func Definite(n Node) bool {
	_, sigmoid := n.(Sigmoid)
	return !sigmoid
}

// Indefinite is the warning for a kernel that is not Definite.
const Indefinite = "sigmoid is not positive semi-definite in general, so it may match no feature space, and an SVM may stop short of the best solution"
