package expr

import "github.com/doccls/doccls/tokenize"

// TextRules are the rules by which a parsed kernel folds text. They are not
// part of the expression: a model stores them beside it.
const TextRules = tokenize.Rules3

// Under returns n as it reads text under other rules.
func Under(rules tokenize.Rules, n Node) Node {
	return Rewrite(n, func(n Node) Node {
		if base, ok := n.(StringKernel); ok {
			return base.under(rules)
		}
		return n
	})
}

// TextRulesOf returns the rules by which n folds text. If it reads none, they are the first.
func TextRulesOf(n Node) (rules tokenize.Rules) {
	for _, base := range StringKernels(n) {
		rules = max(rules, base.Cuts().Rules)
	}
	return rules
}
