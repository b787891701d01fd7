// Package config reads experiment files, in YAML, TOML or JSON, into typed and
// checked structs.
//
// One file serves two commands. "doccls experiment" takes each list in it as an
// axis of a grid, and "doccls train --config" takes a file whose lists hold one
// value. Wherever a list is expected, a single value may stand for it.
//
// Nothing is guessed: an unknown or repeated key, a value of the wrong type and
// a value out of range are each an [*Error] that gives the file and the key.
package config
