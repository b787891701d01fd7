package table

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/internal/document"
)

func readLIBSVM(t *table) error {
	var labels labelCache
	return t.eachLine("#", func(line []byte) (document.Document, error) {
		d, err := parseLIBSVM(line, &labels)
		if err == nil && len(d.Labels) == 0 {
			err = ErrNoLabel
		}
		return d, err
	})
}

// parseLIBSVM reads "label index:value index:value # comment". Commas separate
// several labels. A number is one label however it is written: +1 is 1.
func parseLIBSVM(line []byte, cache *labelCache) (document.Document, error) {
	var d document.Document
	line, _, _ = bytes.Cut(line, []byte("#"))
	first := true
	for word := range bytes.FieldsSeq(line) {
		index, value, isPair := bytes.Cut(word, []byte(":"))
		wasFirst := first
		first = false
		if wasFirst && !isPair {
			var ok bool
			if d.Labels, ok = cache.known[string(word)]; !ok {
				labels := strings.Split(string(word), ",")
				for i, label := range labels {
					labels[i] = wholeNumber(label)
				}
				d.Labels = cache.put(string(word), labels)
			}
			continue
		}
		if string(index) == "qid" {
			continue
		}
		i, err := strconv.ParseUint(string(index), 10, 31)
		if err != nil || !isPair {
			return document.Document{}, fmt.Errorf("%s is not index:value", excerpt(string(word)))
		}
		x, err := strconv.ParseFloat(string(value), 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return document.Document{}, fmt.Errorf("the value in %s is not a finite number", excerpt(string(word)))
		}
		if n := len(d.Vector); n == 0 {
			d.Vector = make([]document.Component, 0, min(bytes.Count(line, []byte(":")), source.HeadSize))
		} else if last := d.Vector[n-1].Index; int(i) <= last {
			return document.Document{}, fmt.Errorf("index %d follows %d; indices must ascend", i, last)
		}
		d.Vector = append(d.Vector, document.Component{Index: int(i), Value: x})
	}
	return d, nil
}
