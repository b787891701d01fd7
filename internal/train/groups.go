package train

// Group makes every split keep the documents of one key on one side, as it does
// exact copies. Groups that share a copy become one, and an empty key is no
// group. It returns the number of groups, and must come before any split.
func (d *Dataset) Group(keys []string) (groups int) {
	// Each document points at an earlier one of its group, and the first at itself.
	first := d.findOriginals()
	root := func(doc int) int {
		for first[doc] != doc {
			first[doc] = first[first[doc]]
			doc = first[doc]
		}
		return doc
	}
	holder := map[string]int{}
	for doc, key := range keys {
		other, seen := holder[key]
		if !seen || key == "" {
			holder[key] = doc
			continue
		}
		a, b := root(doc), root(other)
		first[max(a, b)] = min(a, b)
	}
	for doc := range first {
		first[doc] = root(doc)
		if first[doc] == doc {
			groups++
		}
	}
	d.originals = func() []int { return first }
	return groups
}
