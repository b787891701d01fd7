package experiment

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const journalName = "journal.jsonl"

// An entry is one line of the journal. The first line has the experiment's
// fingerprint; each other has the hash of a split or the outcomes of a task.
type entry struct {
	Experiment string    `json:"experiment,omitempty"`
	Key        string    `json:"key,omitempty"`
	SHA256     string    `json:"sha256,omitempty"`
	Outcomes   []outcome `json:"outcomes,omitempty"`
}

// A journal says whose a folder is, and what work in it is finished.
type journal struct {
	dir     string
	file    *os.File
	entries map[string]entry
}

// openJournal claims a folder for an experiment, or finds its earlier work there.
func openJournal(dir, fingerprint string) (*journal, error) {
	j := &journal{dir: dir, entries: map[string]entry{}}
	path := filepath.Join(dir, journalName)
	names, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	others := len(names)
	if err == nil {
		others--
	}
	// A last line without its end was cut short by a crash.
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	owner, finished, ok := j.read(text)
	switch {
	case !ok:
		return nil, j.damaged()
	case finished == 0 && others == 0:
		// There is nothing to lose, as when the last run stopped at a mistake in its file.
		text = nil
		clear(j.entries)
	case owner == "":
		return nil, fmt.Errorf("%s is not empty and is no experiment's folder; name a new folder with -o", dir)
	case owner != fingerprint:
		return nil, fmt.Errorf("%s holds an experiment with other settings, or from another version of doccls; name a new folder with -o", dir)
	}

	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
		return nil, err
	}
	// By name, because Windows cannot truncate a file that was opened to append.
	if err = os.Truncate(path, int64(len(text))); err == nil && text == nil {
		err = j.append(entry{Experiment: fingerprint})
	}
	if err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

// read takes in whole lines, and returns the fingerprint and the number of
// finished tasks.
func (j *journal) read(text []byte) (owner string, finished int, ok bool) {
	for line := range bytes.Lines(text) {
		var e entry
		if json.Unmarshal(line, &e) != nil || (owner == "") != (e.Experiment != "") {
			return "", 0, false
		}
		if owner == "" {
			owner = e.Experiment
		}
		if len(e.Outcomes) > 0 {
			finished++
			j.entries[e.Key] = e
		} else if e.SHA256 != "" {
			j.entries[e.Key] = e
		}
	}
	return owner, finished, true
}

func (j *journal) damaged() error {
	return fmt.Errorf("%s is damaged, or is no experiment's journal; name a new folder with -o", filepath.Join(j.dir, journalName))
}

// pin records the hash of a split, or checks it against the one recorded.
func (j *journal) pin(data, split, hash string) error {
	key := data + "/" + split
	earlier, ok := j.entries[key]
	if !ok {
		return j.append(entry{Key: key, SHA256: hash})
	}
	if earlier.SHA256 != hash {
		return fmt.Errorf("%s holds an experiment on other %s documents; name a new folder with -o", j.dir, split)
	}
	return nil
}

// outcomes returns those of a finished task, or nil.
func (j *journal) outcomes(key string) []outcome { return j.entries[key].Outcomes }

func (j *journal) record(key string, outcomes []outcome) error {
	return j.append(entry{Key: key, Outcomes: outcomes})
}

func (j *journal) append(e entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	if _, err := j.file.Write(append(line, '\n')); err != nil {
		return err
	}
	j.entries[e.Key] = e
	return j.file.Sync()
}

// close has no error to report, since every line was synced.
func (j *journal) close() { _ = j.file.Close() }
