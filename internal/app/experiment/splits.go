package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train"
)

// A split parts the documents, by their indices.
type split struct {
	seed uint64
	// fold counts from 1.
	fold        int
	train, held []int
}

// splits parts docs, of which the first so many are training documents and the
// rest the data set's own validation split.
func (p design) splits(d config.Data, docs []corpora.Document, training int) (*train.Dataset, []split, error) {
	column := d.GroupColumn
	if training < len(docs) {
		column = "" // There is nothing left to deal.
	}
	data, groups, err := dataset(docs, column, p.threads)
	if err != nil {
		return nil, nil, err
	}
	var splits []split
	all, folds := data.All(), p.Validation.Folds
	for _, seed := range p.Seed {
		switch {
		case training < len(docs):
			splits = append(splits, split{seed, 1, all[:training:training], all[training:]})
		case folds == 0:
			s := data.HoldOut(all, p.Validation.HoldOut, seed)
			splits = append(splits, split{seed, 1, s.Train, s.Test})
		case folds > groups && column != "":
			return nil, nil, fmt.Errorf(`%s by %q cannot make %d folds; lower "folds"`, output.Count(groups, "group"), column, folds)
		case folds > groups:
			return nil, nil, fmt.Errorf(`%d training documents cannot make %d folds; lower "folds"`, groups, folds)
		default:
			for i, held := range data.Folds(all, folds, seed) {
				splits = append(splits, split{seed, i + 1, data.Leaving(all, held).Train, held})
			}
		}
	}
	if slices.ContainsFunc(splits, func(s split) bool { return len(s.train) == 0 || len(s.held) == 0 }) {
		return nil, nil, errors.New(`there are too few distinct training documents, or groups, to split them as "validation" says`)
	}
	return data, splits, nil
}

// dataset returns docs ready to be split, and the number of their groups. With
// no column, each document is its own.
func dataset(docs []corpora.Document, column string, threads int) (data *train.Dataset, groups int, err error) {
	data, err = train.NewDataset(docs, threads)
	if err != nil || column == "" {
		return data, len(docs), err
	}
	keys := make([]string, len(docs))
	for i, doc := range docs {
		key, _ := doc.Field(column)
		keys[i] = strings.TrimSpace(key)
	}
	if !slices.ContainsFunc(keys, func(key string) bool { return key != "" }) {
		return nil, 0, fmt.Errorf(`"group_column": no training document has a value for %q; the first has %s`, column, columnsOf(docs[0]))
	}
	return data, data.Group(keys), nil
}

func columnsOf(doc corpora.Document) string {
	var names []string
	if doc.Record != nil {
		for _, cell := range doc.Record.Cells {
			names = append(names, cell.Name)
		}
	} else {
		for _, field := range doc.Fields {
			names = append(names, field.Name)
		}
	}
	return cmp.Or(output.Some(names), "no columns")
}

// heldOut returns the documents that any split holds out.
func heldOut(docs []corpora.Document, splits []split) []corpora.Document {
	var held []int
	for _, s := range splits {
		held = append(held, s.held...)
	}
	slices.Sort(held)
	return alloc.Pick(docs, slices.Compact(held))
}
