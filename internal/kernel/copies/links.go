package copies

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/doccls/doccls/internal/base/alloc"
)

const (
	// A window is so many essential bytes: about three words.
	window = 12
	// samples is about how many windows of a text are looked at.
	samples = 16
	// MostLinked is the most texts that may share a window. In more, it is a common
	// phrase or part of a form, and says nothing.
	MostLinked = 32
	// contained is the share of one text's windows that the other must hold.
	contained = 0.7
)

// A Link joins two texts of which one holds most of the other, as a near copy does,
// or a reply that quotes it.
type Link struct {
	A, B int
	// likeness is the share of the larger sample that both have.
	likeness float32
}

// A sample holds, in ascending order, those hashes of a text's windows that are at most bar.
// Since all texts keep their least hashes, two samples compare fairly below the lower bar.
type sample struct {
	hashes []uint32
	bar    uint32
}

// Links returns the links among some texts, the closest first. It may miss a short
// quotation in a text that is over five times as long.
func Links(texts []string, threads int) []Link {
	all, rooms := make([]sample, len(texts)), make([][]byte, threads)
	inBatches(len(texts), threads, func(worker, from, to int) {
		hashes := make([]uint32, 0, (to-from)*samples)
		for i := from; i < to; i++ {
			text := composed(texts[i])
			rooms[worker] = alloc.Resize(rooms[worker], len(text))
			all[i] = sampleOf(hashes[len(hashes):], letters(rooms[worker], text))
			hashes = all[i].hashes
		}
	})
	var links []Link
	shared := make([]int32, len(texts))
	for a, holders := range earlierHolders(all) {
		for _, b := range holders {
			shared[b]++
		}
		for _, b := range holders {
			if n := shared[b]; n >= 3 || n > 0 && int(n) == min(len(all[a].hashes), len(all[b].hashes)) {
				sizeA, sizeB := all[a].below(all[b].bar), all[b].below(all[a].bar)
				if float64(n) >= contained*float64(min(sizeA, sizeB)) {
					links = append(links, Link{int(b), a, float32(n) / float32(max(sizeA, sizeB))})
				}
			}
			shared[b] = 0
		}
	}
	slices.SortStableFunc(links, func(x, y Link) int { return cmp.Compare(y.likeness, x.likeness) })
	return links
}

func sampleOf(room []uint32, text []byte) sample {
	windows := len(text) - window + 1
	s := sample{room, uint32(min(samples<<32/uint64(max(1, windows)), math.MaxUint32))}
	for at := 0; len(s.hashes) < 16*samples; at++ {
		var hash uint32
		if at, hash = nextSampled(text, at, s.bar); at < 0 {
			break
		}
		s.hashes = append(s.hashes, hash)
	}
	slices.Sort(s.hashes)
	s.hashes = slices.Compact(s.hashes)
	return s
}

// nextSampled returns the place and the hash of the first window from a place on whose
// hash is at most bar, or -1.
func nextSampled(text []byte, at int, bar uint32) (int, uint32) {
	for ; at+window <= len(text); at++ {
		w := (*[window]byte)(text[at : at+window : at+window])
		mixed := binary.LittleEndian.Uint64(w[:])*0x9e3779b97f4a7c15 + binary.LittleEndian.Uint64(w[window-8:])*0xbf58476d1ce4e5b9
		if hash := uint32(mixed >> 32); hash <= bar {
			return at, hash
		}
	}
	return -1, 0
}

// below returns how many of the sample's hashes are at most bar.
func (s sample) below(bar uint32) int {
	return sort.Search(len(s.hashes), func(i int) bool { return s.hashes[i] > bar })
}

// earlierHolders takes the common windows out of the samples. It then yields each
// text with the earlier ones that share a window with it, once for each window.
func earlierHolders(all []sample) iter.Seq2[int, []int32] {
	windows, starts := holdersByWindow(all)
	// places holds, text by text, where each of its windows that an earlier text has lies in windows.
	places, ends := make([]uint32, len(windows)), slices.Clone(starts)
	for i := range all {
		all[i].hashes = all[i].hashes[:0]
	}
	for from, to := 0, 0; from < len(windows); from = to {
		for to < len(windows) && windows[to].hash == windows[from].hash {
			to++
		}
		for at := from; at < to && to-from <= MostLinked; at++ {
			w := windows[at]
			all[w.text].hashes = append(all[w.text].hashes, w.hash)
			if at > from {
				places[ends[w.text]] = uint32(at)
				ends[w.text]++
			}
		}
	}
	return func(yield func(int, []int32) bool) {
		var holders []int32
		for i := range all {
			holders = holders[:0]
			for _, place := range places[starts[i]:ends[i]] {
				for at := int(place) - 1; at >= 0 && windows[at].hash == windows[place].hash; at-- {
					holders = append(holders, windows[at].text)
				}
			}
			if !yield(i, holders) {
				return
			}
		}
	}
}

// A holding says that a text has a window in its sample.
type holding struct {
	hash uint32
	text int32
}

// holdersByWindow returns the samples' windows by hash and then by text, and how many
// the texts before each one have. A radix sort misses the cache far less than a hash table.
func holdersByWindow(all []sample) (windows []holding, starts []int) {
	const digit = 11 // bits
	starts = make([]int, len(all)+1)
	for i, s := range all {
		starts[i+1] = starts[i] + len(s.hashes)
	}
	windows, spare := make([]holding, 0, starts[len(all)]), make([]holding, starts[len(all)])
	for i, s := range all {
		for _, hash := range s.hashes {
			windows = append(windows, holding{hash, int32(i)})
		}
	}
	for shift := 0; shift < 32; shift += digit {
		var next [1<<digit + 1]int
		for _, w := range windows {
			next[w.hash>>shift%(1<<digit)+1]++
		}
		for d := range 1 << digit {
			next[d+1] += next[d]
		}
		for _, w := range windows {
			at := &next[w.hash>>shift%(1<<digit)]
			spare[*at] = w
			*at++
		}
		windows, spare = spare, windows
	}
	return windows, starts
}
