package main

import "github.com/doccls/doccls/corpora"

// asClasses returns labels as a model spells them, since a flag has them as the
// user's data does: "True" or "1.0".
func asClasses(expected *corpora.Expected, labels []string) (classes []string) {
	for _, label := range labels {
		classes = append(classes, expected.Class(label))
	}
	return classes
}
