package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/doccls/doccls/corpora"
)

// demoDocuments returns the two halves of the demo corpus.
func demoDocuments() (train, test []corpora.Document) {
	all := func(docs documents) (list []corpora.Document) {
		for doc, err := range docs {
			if err != nil {
				panic(err)
			}
			list = append(list, doc)
		}
		return list
	}
	trainDocs, testDocs := corpora.Demo()
	return all(trainDocs), all(testDocs)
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

// writeSamples writes the data that the docs' examples and the transcripts name:
//
//	mail/, recent/             class folders: the demo's training and test documents
//	train.jsonl, test.jsonl    the same, with text and label
//	tickets.csv                the training documents, with id, subject, body and queue
//	tags.jsonl                 pairs of them, with labels
//	inbox/                     loose files, among them letter.txt
//	points.libsvm              two rings of points
func writeSamples(dir string) error {
	train, test := demoDocuments()
	tree := fileTree{"inbox/letter.txt": "Hello,\n\nThe courier brought my parcel on time, but I was charged twice. Please refund one payment.\n"}
	quote := func(s string) []byte {
		b, _ := json.Marshal(s)
		return b
	}
	var tickets bytes.Buffer
	rows := [][]string{{"id", "subject", "body", "queue"}}
	for i, doc := range train {
		label, other := doc.Labels[0], train[(i*37+50)%len(train)]
		tree[fmt.Sprintf("mail/%s/%03d.txt", label, i+1)] = doc.Text + "\n"
		tree["train.jsonl"] += fmt.Sprintf(`{"text":%s,"label":%q}`+"\n", quote(doc.Text), label)
		tree["tags.jsonl"] += fmt.Sprintf(`{"text":%s,"labels":[%q,%q]}`+"\n", quote(doc.Text+" "+other.Text), label, other.Labels[0])
		rows = append(rows, []string{fmt.Sprintf("T%03d", i+1), strings.Join(strings.Fields(doc.Text)[:4], " "), doc.Text, label})
	}
	if err := csv.NewWriter(&tickets).WriteAll(rows); err != nil {
		return err
	}
	tree["tickets.csv"] = tickets.String()
	for i, doc := range test {
		tree[fmt.Sprintf("recent/%s/%03d.txt", doc.Labels[0], i+1)] = doc.Text + "\n"
		tree["test.jsonl"] += fmt.Sprintf(`{"text":%s,"label":%q}`+"\n", quote(doc.Text), doc.Labels[0])
		if i%6 == 0 {
			tree[fmt.Sprintf("inbox/message-%d.txt", i/6+1)] = doc.Text + "\n"
		}
	}
	for i := range 40 {
		y, x := math.Sincos(float64(i))
		radius := float64(1 + i%2)
		tree["points.libsvm"] += fmt.Sprintf("%d 1:%.4f 2:%.4f\n", 1-2*(i%2), radius*x, radius*y)
	}
	return tree.write(dir)
}
