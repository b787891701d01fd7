// Package tokenize cuts text into normalised words or characters.
//
// Text is first folded, by one version of the [Rules]. Words are the word
// segments of UAX #29 in the folded text, and a combining mark stays with what
// it follows. Each Chinese character, Thai letter and emoji is a word of its
// own. Punctuation (with mathematical, currency and modifier symbols) counts as
// words only on request; spaces, control codes and invalid bytes never do.
package tokenize

// Version is that of the [Rules] which [Fold], [Words] and [Chars] follow.
const Version = 1
