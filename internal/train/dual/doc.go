// Package dual trains machines that know their examples only through rows of
// the Gram matrix. It computes and caches the rows, within a budget, for the
// solvers of package learner, and keeps the support vectors that they find.
package dual
