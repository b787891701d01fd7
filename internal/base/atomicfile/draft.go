package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
)

// A draft is the new file until it takes the place of the earlier one. Where
// the system allows, it has no name while it is written, so that even a killed
// process leaves nothing behind.
type draft struct {
	file *os.File
	name string // "" while it has none, and once it is published
}

func newDraft(path string, mode fs.FileMode) (*draft, error) {
	if file := createUnnamed(folderOf(path), mode); file != nil {
		return &draft{file: file}, nil
	}
	return newNamedDraft(path, mode)
}

func newNamedDraft(path string, mode fs.FileMode) (*draft, error) {
	name := draftName(path)
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("its folder is missing: %w", Cause(err))
	}
	if err != nil {
		return nil, err
	}
	return &draft{file: file, name: name}, nil
}

func draftName(path string) string {
	return fmt.Sprintf("%s.doccls-%016x.tmp", folderOf(path), rand.Uint64())
}

func (d *draft) publish(path string) error {
	if d.name == "" {
		name := draftName(path)
		if err := nameUnnamed(d.file, name); err != nil {
			return err
		}
		d.name = name
	}
	if err := d.file.Close(); err != nil {
		return err
	}
	if err := os.Rename(d.name, path); err != nil {
		return err
	}
	d.name = ""
	return nil
}

// discard removes the draft unless it was published.
func (d *draft) discard() {
	_ = d.file.Close()
	if d.name != "" {
		_ = os.Remove(d.name)
	}
}
