package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/doccls/doccls/internal/base/atomicfile"
)

const (
	// StateFolder is where in an archive doccls keeps files of its own.
	StateFolder = ".doccls"
	// UnfiledList is the path in an archive of its list of the folders that are no
	// classes, such as its inbox. Sorting writes it, and reading obeys it.
	UnfiledList = StateFolder + "/unfiled"

	magic = "doccls-unfiled "
)

// ParseUnfiled returns the folders in a list, as slash-separated paths in the archive.
func ParseUnfiled(text []byte) (folders []string, err error) {
	first, rest, _ := strings.Cut(strings.TrimPrefix(string(text), "\ufeff"), "\n")
	version, ok := strings.CutPrefix(strings.TrimSpace(first), magic)
	if !ok {
		return nil, errors.New("not a list of folders that doccls wrote")
	} else if version != "1" {
		return nil, fmt.Errorf("the list has version %q, and this doccls reads version 1; use a newer one", version)
	}
	for i, line := range strings.Split(rest, "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		folder, err := strconv.Unquote(line)
		if err != nil {
			return nil, fmt.Errorf("line %d is not a folder's path in double quotes", i+2)
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

// ReadUnfiled returns the list of the archive at dir, which need not have one.
func ReadUnfiled(dir string) ([]string, error) {
	path := filepath.Join(dir, filepath.FromSlash(UnfiledList))
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	folders, err := ParseUnfiled(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return folders, nil
}

// WriteUnfiled replaces the list of the archive at dir. An empty one leaves no file.
func WriteUnfiled(dir string, folders []string) error {
	path := filepath.Join(dir, filepath.FromSlash(UnfiledList))
	if len(folders) == 0 {
		return os.Remove(path)
	}
	text := magic + "1\n"
	for _, folder := range folders {
		text += strconv.Quote(folder) + "\n"
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
