package filter

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/doccls/doccls/corpora"
)

// A Shard is a file to read, and its name in a folder of outputs.
type Shard struct{ Path, Name string }

// Shards lists the files at paths, those of a folder in the order of their names.
func Shards(reader corpora.Reader, paths []string) (shards []Shard, err error) {
	for _, path := range paths {
		if _, err := os.Stat(path); path != Standard && err != nil {
			return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
		if !isFolder(path) {
			shards = append(shards, Shard{path, filepath.Base(path)})
			continue
		}
		inside, err := shardsIn(reader, path)
		if err != nil {
			return nil, err
		}
		shards = append(shards, inside...)
	}
	return shards, nil
}

func shardsIn(reader corpora.Reader, folder string) (shards []Shard, err error) {
	paths, err := reader.Files(folder)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s: the folder has no shards", folder)
	}
	for _, path := range paths {
		name, err := filepath.Rel(folder, path)
		if err != nil {
			return nil, err
		}
		shards = append(shards, Shard{path, name})
	}
	return shards, nil
}
