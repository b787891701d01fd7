// Package linear learns kernels that have an explicit sparse map, in time
// linear in the text, and stores weights in place of support vectors.
//
// A document's coordinate for feature f of leaf l is
//
//	x_f = r_l · tf_f · s_f
//
// where s_f is the feature's idf and contrast factor, and r_l the document's
// factor from weights and norms. Only tf is stored for each entry, so folds and
// weightings share one matrix. The solver keeps v_f = s_f · w_f, so that a score
// is Σ_l r_l Σ_f tf_f · v_f and needs no s_f at all.
//
// A [Corpus] indexes documents, and a [Fold] fits s and r to some of them and
// trains on those. A [Stream] does the same for shards that pass through it.
// Both hand blocks of machines to the solvers of package learner, and package
// weights stores the result.
//
// A block costs documents times machines. With very many machines, a fold trains
// each alone on an excerpt: its positives, the negatives that an inverted index
// finds nearest to them and a few at random, in the features that are more frequent
// among those positives than elsewhere. Time and weights then follow the positives.
package linear
