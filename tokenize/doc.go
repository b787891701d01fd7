// Package tokenize cuts text into normalised words or characters.
//
// Text is first folded: NFKC, then Unicode case folding. Words are the word
// segments of UAX #29 in the folded text, and a combining mark stays with what
// it follows. Each Chinese character, Thai letter and emoji is a word of its
// own. Punctuation (with mathematical, currency and modifier symbols) counts as
// words only on request; spaces, control codes and invalid bytes never do.
package tokenize

// Version names the rules above. A model records it, since other rules would
// give other n-grams.
const Version = 1
