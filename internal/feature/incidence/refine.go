package incidence

import (
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/feature/grams"
)

// Postings list, for some n-grams of one length, the documents that hold each.
type postings struct {
	hashes []uint64
	df     []uint32
	docs   []uint32 // df[0] for the first n-gram, then df[1], …
	// counts, if they are wanted, has a value for each of docs that is marked
	// as counted, and then a spare one. The others, which are most, count 1.
	counts []float32
}

const counted = 1 << 31

// A group is the places where one n-gram starts. Groups lie end to end.
type group struct {
	hash uint64
	size uint32
	last uint32 // a symbol that split has yet to roll into hash
}

// A refiner holds one thread's buffers for splitting groups.
type refiner struct {
	*sequence
	request        Request
	groups, finer  []group
	buffers        [2][]place
	next, distinct []uint32
	tally          []uint32 // by symbol; zero between groups
	found          postings
}

// refine finds the n-grams that start with the symbols from..to-1, and returns
// their postings by length.
func (r *refiner) refine(from, to int) []postings {
	if r.tally == nil {
		r.tally = alloc.Make[uint32](len(r.hashes))
	}
	r.groups = r.groups[:0]
	for s := from; s < to; s++ {
		if size := r.first[s+1] - r.first[s]; size > 0 {
			r.groups = append(r.groups, group{hash: r.hashes[s], size: size})
		}
	}
	places := r.places[r.first[from]:r.first[to]]
	var all []postings
	for n := 1; n <= r.request.Max; n++ {
		if n > 1 {
			r.buffers[n%2] = r.split(r.buffers[n%2], places, uint32(n-1))
			places = r.buffers[n%2]
		}
		if n >= r.request.Min {
			all = append(all, r.list(places, r.request.floor(n, n)))
		}
	}
	return all
}

// split divides each group by the symbol that lies ahead of its places, and
// drops the parts that end in a break or are too small. The loops are written
// so that few branches depend on the data.
func (r *refiner) split(dst, places []place, ahead uint32) []place {
	r.next = alloc.Resize(r.next, len(places))
	next, symbols := r.next, r.symbols
	switch {
	case ahead == 1:
		for i := range places {
			next[i] = places[i].next
		}
	case symbols == nil:
		for i := range places {
			next[i] = places[i].far
		}
	default:
		for i := range places { // a loop of its own, so that its cache misses overlap
			next[i] = symbols[places[i].far+ahead]
		}
	}
	// A dropped part's places all go to a spare slot at the end.
	room := len(places) + 1
	dst, r.distinct = alloc.Resize(dst, room), alloc.Resize(r.distinct, room)
	tally, distinct, finer := r.tally, r.distinct, r.finer
	least, spare := r.request.floor(int(ahead)+1, r.request.Max), uint32(len(places))
	var used, parts uint32
	for _, g := range r.groups {
		symbols, kinds := next[:g.size], uint32(0)
		for _, s := range symbols {
			distinct[kinds] = s
			kinds += simd.One[uint32](tally[s] == 0)
			tally[s]++
		}
		tally[0] = 0
		finer = slices.Grow(finer[:parts], int(kinds))[:parts+kinds]
		for _, s := range distinct[:kinds] {
			size := tally[s]
			keep := simd.One[uint32](size >= least)
			finer[parts] = group{g.hash, size, s}
			tally[s] = spare ^ (spare^used)&-keep
			used, parts = used+size&-keep, parts+keep
		}
		for i, s := range symbols {
			at := tally[s]
			dst[at], tally[s] = places[i], at+simd.One[uint32](at != spare)
		}
		for _, s := range distinct[:kinds] {
			tally[s] = 0
		}
		next, places = next[g.size:], places[g.size:]
	}
	r.groups, r.finer = finer[:parts], r.groups
	for i, g := range r.groups {
		r.groups[i].hash = grams.Roll(g.hash, r.hashes[g.last])
	}
	return dst[:used]
}

// list returns the postings of the groups that reach the floor.
func (r *refiner) list(places []place, least uint32) postings {
	f := &r.found
	f.hashes, f.df = alloc.Resize(f.hashes, len(r.groups)), alloc.Resize(f.df, len(r.groups))
	f.docs, r.next = alloc.Resize(f.docs, len(places)+1), alloc.Resize(r.next, len(places)+1)
	docs, starts := f.docs, r.next
	if r.request.Counts {
		f.counts = alloc.Resize(f.counts, len(places)/2+1)
	}
	var used, kept, repeats uint32
	for _, g := range r.groups {
		end, last := used, ^uint32(0)
		for i, p := range places[:g.size] {
			docs[end], starts[end] = p.doc, uint32(i)
			end, last = end+simd.One[uint32](p.doc != last), p.doc
		}
		f.hashes[kept], f.df[kept] = g.hash, end-used
		keep := simd.One[uint32](end-used >= least)
		if r.request.Counts && (g.size-(end-used))*keep > 0 {
			starts[end] = g.size
			for i := used; i < end; i++ {
				count := starts[i+1] - starts[i]
				repeated := simd.One[uint32](count > 1)
				docs[i], f.counts[repeats], repeats = docs[i]|repeated*counted, float32(count), repeats+repeated
			}
		}
		used, kept = used+(end-used)&-keep, kept+keep
		places = places[g.size:]
	}
	list := postings{hashes: slices.Clone(f.hashes[:kept]), df: slices.Clone(f.df[:kept]), docs: slices.Clone(docs[:used])}
	if r.request.Counts {
		list.counts = slices.Clone(f.counts[:repeats+1])
	}
	return list
}
