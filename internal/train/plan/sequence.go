package plan

import (
	"slices"

	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/ngram"
)

// A Polymer is what documents spell out, if they are not prose.
type Polymer int

// The polymers. Nucleic is DNA or RNA.
const (
	NoPolymer Polymer = iota
	Nucleic
	Protein
)

// Residues counts the bytes at the starts of documents, and how many of them
// could stand in each polymer. Letters decide, not the file's format, so a
// table of sequences trains as FASTA does.
type Residues struct{ All, Nucleic, Protein int64 }

// residueKinds has a bit for each polymer whose usual letters, marks for an
// unknown residue and gaps include a byte.
var residueKinds = func() (kinds [256]uint8) {
	for kind, letters := range [...]string{Nucleic: "ACGTUNacgtun-", Protein: "ACDEFGHIKLMNPQRSTVWYXacdefghiklmnpqrstvwyx-*"} {
		for _, letter := range letters {
			kinds[letter] |= uint8(kind)
		}
	}
	return kinds
}()

func (r *Residues) add(text string) {
	for i := range min(len(text), 128) {
		kinds := residueKinds[text[i]]
		r.merge(Residues{1, int64(kinds & 1), int64(kinds >> 1)})
	}
}

func (r *Residues) merge(o Residues) {
	r.All, r.Nucleic, r.Protein = r.All+o.All, r.Nucleic+o.Nucleic, r.Protein+o.Protein
}

// polymer allows for a few rare codes. Words have many more of b, j, o, u and z,
// unless they are too few or short to tell.
func (r Residues) polymer(documents int) Polymer {
	const leastLength, leastToTell = 6, 100
	switch {
	case r.All < leastLength*int64(documents) || r.All == 0:
		return NoPolymer
	case 100*r.Nucleic >= 95*r.All:
		return Nucleic
	case 100*r.Protein >= 99*r.All && r.All >= leastToTell:
		return Protein
	}
	return NoPolymer
}

// The most entries that the rivals' features may have: each one's, and all
// together. An entry takes 4 or 8 bytes.
const entriesOfOne, entriesOfAll = 1 << 26, 1 << 28

// A window is a member of the family of kernels for sequences: k letters that
// count, among g. With g = k it is the spectrum of 1 to k letters.
type window struct {
	g, k    int
	revcomp bool
}

// windows returns those among which the default is chosen, the usual one first.
// A search tries more.
func (s Shape) windows(search bool) []window {
	usual := []window{{11, 7, true}, {10, 5, false}, {6, 6, false}}
	more := []window{{14, 6, true}, {8, 6, true}, {11, 7, false}, {10, 10, true}}
	if s.Polymer == Protein {
		usual = []window{{7, 4, false}, {6, 3, false}, {3, 3, false}}
		more = []window{{8, 4, false}, {8, 2, false}, {5, 5, false}}
	}
	if search {
		return slices.Concat(usual, more)
	}
	return usual
}

// sequenceCandidates returns the kernels that the default, or a search, tries on
// a polymer. docs/sequences.md lists them.
func sequenceCandidates(s Shape, search bool) (candidates []Candidate) {
	var entries int64
	for _, w := range s.windows(search) {
		kernel, perLetter := w.kernel(s)
		candidate := Candidate{text: written(expr.Norm{Of: kernel}.String()), C: 3}
		entries += perLetter * s.Bytes
		if len(candidates) > 0 && entries > entriesOfAll {
			break
		}
		if !slices.Contains(candidates, candidate) {
			candidates = append(candidates, candidate)
		}
	}
	return candidates
}

// kernel returns the window's kernel for data of a shape, and its features for each letter.
func (w window) kernel(s Shape) (kernel expr.Node, perLetter int64) {
	weighting, strands, most := ngram.Weighting{TF: ngram.Binary}, int64(1), int64(70)
	if s.long() || w.g == w.k { // most features are then in most sequences
		weighting.TF = ngram.Log
	}
	if s.Polymer == Nucleic {
		weighting.Contrast, most = 0.5, 32
	}
	if w.revcomp {
		strands = 2
	}
	// A short sequence must still hold several windows.
	g := min(w.g, max(2, int(s.Bytes)/max(1, s.Documents)/2))
	if w.g == w.k {
		spec := ngram.Spec{Unit: ngram.Chars, Min: 1, Max: g, Revcomp: w.revcomp}
		return expr.Spectrum{Spec: spec, Weighting: weighting}, strands * int64(g)
	}
	const leastSamples = 4
	samples := min(max(entriesOfOne/max(1, strands*s.Bytes), leastSamples), most)
	k := (w.k*g + w.g - 1) / w.g
	samples = min(samples, int64(grams.Choices(g, g-k)))
	return expr.Gapped{G: g, M: g - k, Revcomp: w.revcomp, Samples: int(samples), Weighting: weighting}, strands * samples
}
