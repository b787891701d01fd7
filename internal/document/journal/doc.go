// Package journal is the record that each sort leaves in an archive. Sorting resumes
// and undoes by it, and reading tells by it a model's guesses from a person's
// labels. docs/model-format.md describes the format, which later releases must go on reading.
package journal
