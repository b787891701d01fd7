// Package incidence finds which document holds which n-gram, for a whole
// collection at once, and numbers the n-grams densely.
//
// A hash table of all n-grams would be far larger than the cache. Instead, the
// text becomes a sequence of small symbol numbers, and its positions are
// grouped by their symbol. Splitting each group by the next symbol gives the
// bigrams, splitting again the trigrams, and so on, as in a radix sort. Each
// split works in cache, groups are independent so all cores can share them, and
// a group in too few documents is dropped with everything that extends it.
//
// The result does not depend on the number of threads.
package incidence
