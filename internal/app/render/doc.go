// Package render is what the applications share in printing their results: a
// [Screen] in one of the formats, and aligned [Facts]. It knows none of them.
package render
