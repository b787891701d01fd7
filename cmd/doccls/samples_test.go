package main

import (
	"os"
	"path/filepath"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/demo"
)

// demoDocuments returns the two halves of the demo corpus.
func demoDocuments() (train, test []corpora.Document) {
	train, test, err := demo.Documents()
	if err != nil {
		panic(err)
	}
	return train, test
}

// A fileTree is the contents of files, by their slash-separated paths.
type fileTree map[string]string

func (tree fileTree) write(dir string) error {
	for name, content := range tree {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// writeSamples writes the data that [demo.Samples] lists, beside or over what dir holds.
func writeSamples(dir string) error {
	files, err := demo.Files()
	if err != nil {
		return err
	}
	return fileTree(files).write(dir)
}
