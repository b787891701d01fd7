// Package demo lays the built-in corpus out as the files that the manual's examples name.
package demo

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/base/output"
)

// A Sample is a file, or with a last slash in its name a folder.
type Sample struct {
	Name  string `json:"name"`
	Holds string `json:"holds"`
}

// Samples lists what [Write] puts directly into its folder.
var Samples = []Sample{
	{"mail/", "an archive of 200 messages, with one subfolder a class"},
	{"recent/", "48 other messages, laid out in the same way"},
	{"inbox/", "9 messages with no label"},
	{"tickets.csv", "mail/ as a table, with id, subject, body and queue"},
	{"train.jsonl", "mail/ as JSON Lines, with text and label"},
	{"test.jsonl", "recent/ as JSON Lines"},
	{"tags.jsonl", "pairs of messages, with the labels of both"},
	{"points.libsvm", "two rings of points, as numeric rows"},
}

// Write puts the samples into dir, which it makes if need be. It writes nothing
// if one of their names is taken.
func Write(dir string) error {
	for _, sample := range Samples {
		path := filepath.Join(dir, sample.Name)
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s exists already, and the samples replace nothing; name a new folder", path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot write the samples to %s: %w", dir, atomicfile.Cause(err))
		}
	}
	files, err := Files()
	if err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
			err = os.WriteFile(path, []byte(content), 0o666)
		}
		if err != nil {
			return fmt.Errorf("cannot write the samples to %s: %w", dir, atomicfile.Cause(err))
		}
	}
	return nil
}

// Files returns the contents of the samples, by their slash-separated paths.
func Files() (map[string]string, error) {
	train, test, err := Documents()
	if err != nil {
		return nil, err
	}
	files := map[string]string{
		"inbox/letter.txt": "Hello,\n\nThe courier brought my parcel on time, but I was charged twice. Please refund one payment.\n",
	}
	quote := func(s string) []byte { return output.AppendJSONString(nil, s) }
	add := func(folder, table string, i int, doc corpora.Document) {
		files[fmt.Sprintf("%s/%s/%03d.txt", folder, doc.Labels[0], i+1)] = doc.Text + "\n"
		files[table] += fmt.Sprintf(`{"text":%s,"label":%s}`+"\n", quote(doc.Text), quote(doc.Labels[0]))
	}
	tickets := [][]string{{"id", "subject", "body", "queue"}}
	for i, doc := range train {
		add("mail", "train.jsonl", i, doc)
		label, other := doc.Labels[0], train[(i*37+50)%len(train)]
		files["tags.jsonl"] += fmt.Sprintf(`{"text":%s,"labels":[%s,%s]}`+"\n", quote(doc.Text+" "+other.Text), quote(label), quote(other.Labels[0]))
		tickets = append(tickets, []string{fmt.Sprintf("T%03d", i+1), strings.Join(strings.Fields(doc.Text)[:4], " "), doc.Text, label})
	}
	for i, doc := range test {
		add("recent", "test.jsonl", i, doc)
		if i%6 == 0 {
			files[fmt.Sprintf("inbox/message-%d.txt", i/6+1)] = doc.Text + "\n"
		}
	}
	for i := range 40 {
		y, x := math.Sincos(float64(i))
		radius := float64(1 + i%2)
		files["points.libsvm"] += fmt.Sprintf("%d 1:%.4f 2:%.4f\n", 1-2*(i%2), radius*x, radius*y)
	}
	var table bytes.Buffer
	err = csv.NewWriter(&table).WriteAll(tickets)
	files["tickets.csv"] = table.String()
	return files, err
}

// Documents returns the two halves of [corpora.Demo].
func Documents() (train, test []corpora.Document, err error) {
	all := func(docs iter.Seq2[corpora.Document, error]) (list []corpora.Document) {
		for doc, failure := range docs {
			list, err = append(list, doc), cmp.Or(err, failure)
		}
		return list
	}
	trainDocs, testDocs := corpora.Demo()
	train, test = all(trainDocs), all(testDocs)
	return train, test, err
}
