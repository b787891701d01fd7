package filter

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A Shard is a file to read, and its name in a folder of outputs.
type Shard struct{ Path, Name string }

// Shards lists the files at paths, those of a folder in the order of their names.
func Shards(paths []string) (shards []Shard, err error) {
	for _, path := range paths {
		if _, err := os.Stat(path); path != Standard && err != nil {
			return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
		if !isFolder(path) {
			shards = append(shards, Shard{path, filepath.Base(path)})
			continue
		}
		inside, err := shardsIn(path)
		if err != nil {
			return nil, err
		}
		shards = append(shards, inside...)
	}
	return shards, nil
}

func shardsIn(folder string) (shards []Shard, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case name != "." && isBookkeeping(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case !entry.IsDir() && !isBookkeeping(entry.Name()):
			shards = append(shards, Shard{filepath.Join(folder, name), filepath.FromSlash(name)})
		}
		return nil
	})
	if err == nil && len(shards) == 0 {
		err = fmt.Errorf("%s: the folder has no shards", folder)
	}
	return shards, err
}

func isBookkeeping(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}
