package filter

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/doccls/doccls/internal/app/outfile"
)

// An origin is what made a shard's output. It is the note in that file's receipt.
type origin struct {
	// Input is the shard's path from the output's folder, and SHA256 the hash of its content.
	Input  string `json:"input"`
	SHA256 string `json:"input_sha256"`
	// Settings is the job's. Rest tells the two outputs apart.
	Settings string `json:"settings"`
	Rest     bool   `json:"rest,omitempty"`
	// Mode is the most permissions that the shard then allowed.
	Mode   fs.FileMode `json:"mode"`
	Counts Counts      `json:"counts"`
}

// origin describes one of a task's outputs, less the counts.
func (j *Job) origin(t *Task, path string) (o origin, err error) {
	input := t.Inputs[0]
	if t.sum == "" && isFile(input) { // A pipe can be read only once.
		t.sum, err = outfile.Sum(input)
	}
	input = outfile.Place(input)
	if rel, err := filepath.Rel(outfile.Place(filepath.Dir(path)), input); err == nil {
		input = filepath.ToSlash(rel)
	}
	return origin{Input: input, SHA256: t.sum, Settings: j.Settings, Rest: path == t.Rest, Mode: t.file(path).Mode()}, err
}

// finished returns the counts of the run that made just the outputs that a shard
// is to get, or nil. It refuses outputs that hold other rows than this shard's.
func (j *Job) finished(t *Task) (*Counts, error) {
	if !t.Shard {
		return nil, nil
	}
	var counts Counts
	exact := true
	for _, path := range t.outputs() {
		note, current, err := outfile.Noted(path)
		if err != nil {
			return nil, err
		}
		if note == nil {
			exact = false
			continue
		}
		want, err := j.origin(t, path)
		if err != nil {
			return nil, err
		}
		var was origin
		same := json.Unmarshal(note, &was) == nil && was.SHA256 == want.SHA256 && want.SHA256 != ""
		if !same && was.Input != want.Input {
			return nil, fmt.Errorf("%s holds rows of %s, which those of %s would replace; write to another folder, or remove it",
				path, filepath.Join(filepath.Dir(path), was.Input), t.Inputs[0])
		}
		exact = exact && current && same && was.Settings == want.Settings && was.Rest == want.Rest && was.Mode&^want.Mode == 0
		counts = was.Counts
	}
	if !exact {
		return nil, nil
	}
	return &counts, nil
}
