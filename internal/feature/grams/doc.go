// Package grams counts the n-grams of a text.
//
// An [Extractor] turns text into 64-bit symbols, one for each word or character.
// A [Counter] rolls them into the hashes of n-grams, and a [Tally] counts those.
// Text is read in pieces, so memory follows the distinct n-grams that are counted.
//
// Saved models hold these hashes, so they can never change.
package grams
