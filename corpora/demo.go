package corpora

import (
	"embed"
	"iter"
)

//go:embed demo/train.jsonl demo/test.jsonl
var demoFiles embed.FS

// Demo returns a small corpus that is built into the package: messages to a
// shop's support desk in the classes account, billing, bug and delivery, 200 to
// train on and 48 others to test with.
//
// The messages are model-written and model-labelled. They show how things work,
// and say nothing about accuracy on real documents.
func Demo() (train, test iter.Seq2[Document, error]) {
	return Reader{}.OpenFS(demoFiles, "demo/train.jsonl"), Reader{}.OpenFS(demoFiles, "demo/test.jsonl")
}
