package filter

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/app/outfile"
	"github.com/doccls/doccls/internal/base/atomicfile"
)

// A Task parts the rows of its inputs between two outputs. Rest is "" if the
// rest is not wanted.
type Task struct {
	Inputs     []string
	Kept, Rest string
	// Shard says that the outputs lie in folders of shards, under their input's name.
	Shard bool

	parquet bool
	sum     string // the hash of a shard, once it is known
}

func (t *Task) outputs() []string {
	return slices.DeleteFunc([]string{t.Kept, t.Rest}, func(path string) bool { return path == "" })
}

// file returns one of the outputs. It may replace a file of the first input's
// kind, or any text if its name or the input's lack of one leaves that open.
func (t *Task) file(path string) outfile.File {
	f := outfile.File{Path: path, From: t.Inputs, Chosen: t.Shard}
	if isFile(t.Inputs[0]) {
		kind, _ := outfile.KindOf(t.Inputs[0]) // Reading the rows reports any error.
		f.Kinds = slices.DeleteFunc([]outfile.Kind{kind}, func(k outfile.Kind) bool { return k == outfile.Empty })
	}
	named, _ := endings(path)
	if its, _ := endings(t.Inputs[0]); !t.parquet && (named != "" || its == "" || len(f.Kinds) == 0) {
		f.Kinds = append(f.Kinds, outfile.Text, outfile.JSON)
	}
	return f
}

// Plan returns one task for all the shards or, if the outputs are folders, one
// for each. It refuses an output that would take the place of an input, of a
// file of another kind, or of another output.
func Plan(paths []string, shards []Shard, kept, rest string) ([]Task, error) {
	manyFiles := slices.ContainsFunc(paths, isFolder)
	toFolder := namesFolder(kept, manyFiles)
	if rest != "" && namesFolder(rest, manyFiles || toFolder) != toFolder {
		return nil, errors.New("the kept rows and the rest must both go to folders, or neither")
	}
	tasks := []Task{{Kept: kept, Rest: rest}}
	if toFolder {
		tasks = nil
	}
	for _, shard := range shards {
		if toFolder {
			tasks = append(tasks, Task{Kept: within(kept, shard.Name), Rest: within(rest, shard.Name), Shard: true})
		}
		task := &tasks[len(tasks)-1]
		task.Inputs = append(task.Inputs, shard.Path)
	}
	if toFolder && slices.Contains(paths, Standard) {
		return nil, errors.New("standard input has no name to take in a folder; write to a file")
	}
	for i := range tasks {
		if err := tasks[i].settleFormat(); err != nil {
			return nil, err
		}
	}
	return tasks, cmp.Or(checkOutside(paths, kept, rest), checkOutputs(tasks))
}

// namesFolder reports whether an output is a folder. One that is not there yet
// is if it ends in a slash, or if the data is a folder and it has no table's ending.
func namesFolder(path string, dataIsFolder bool) bool {
	if info, err := os.Stat(path); err == nil && path != Standard {
		return info.IsDir()
	}
	if path == "" || path == Standard {
		return false
	}
	table, packing := endings(path)
	return os.IsPathSeparator(path[len(path)-1]) || dataIsFolder && table == "" && packing == ""
}

func within(folder, name string) string {
	if folder == "" {
		return ""
	}
	if _, packing := endings(name); packing == ".bz2" { // It can be read, but not written.
		name = name[:len(name)-len(packing)] + ".gz"
	}
	return filepath.Join(folder, name)
}

// endings returns the kind of table and the compression that a name shows, or "".
func endings(path string) (table, packing string) {
	path = strings.ToLower(path)
	switch ext := filepath.Ext(path); ext {
	case ".gz", ".gzip", ".zst", ".zstd", ".bz2", ".xz", ".lz4", ".br", ".zip":
		path, packing = strings.TrimSuffix(path, ext), ext
	}
	switch filepath.Ext(path) {
	case ".jsonl", ".ndjson", ".json":
		table = "JSON Lines"
	case ".csv", ".tsv", ".tab":
		table = "CSV or TSV"
	case ".parquet":
		table = "Parquet"
	case ".fa", ".fasta", ".fna", ".faa":
		table = "FASTA"
	}
	return table, packing
}

// settleFormat refuses inputs of two formats, and an output whose name would mislead.
func (t *Task) settleFormat() error {
	format, first := "", t.Inputs[0]
	t.parquet = isParquet(first)
	for _, path := range t.Inputs {
		table, _ := endings(path)
		if isParquet(path) != t.parquet || table != "" && format != "" && table != format {
			return fmt.Errorf("%s and %s have different formats, so their rows cannot share a file; write to a folder", first, path)
		}
		if format == "" && table != "" {
			format, first = table, path
		}
	}
	for _, path := range []string{t.Kept, t.Rest} {
		table, packing := endings(path)
		switch {
		case table != "" && format != "" && table != format:
			return fmt.Errorf("%s would not hold %s: rows keep the format of %s", path, table, first)
		case packing != "" && !t.parquet && !slices.Contains([]string{".gz", ".gzip", ".zst", ".zstd"}, packing):
			return fmt.Errorf("%s: %s cannot be written; end the name in .gz or .zst", path, packing)
		}
	}
	return nil
}

// checkOutside refuses an output in a folder of data, which the next run would read.
func checkOutside(paths []string, outputs ...string) error {
	for _, folder := range paths {
		for _, output := range outputs {
			rel, err := filepath.Rel(outfile.Place(folder), outfile.Place(output))
			if output != "" && output != Standard && isFolder(folder) && err == nil && filepath.IsLocal(rel) {
				return fmt.Errorf("%s lies in the data folder %s; write somewhere else", output, folder)
			}
		}
	}
	return nil
}

func checkOutputs(tasks []Task) error {
	taken := map[string]string{}
	for _, task := range tasks {
		for _, path := range task.Inputs {
			if path != Standard {
				taken[outfile.Place(path)] = "overwrite the input " + path
			}
		}
	}
	for _, task := range tasks {
		for _, path := range task.outputs() {
			if path != Standard && !task.Shard {
				if err := task.file(path).Check(); err != nil {
					return err
				}
			}
			if harm, ok := taken[outfile.Place(path)]; ok && (path == Standard || !atomicfile.IsStream(path)) {
				return fmt.Errorf("writing to %s would %s; give the output another name", path, harm)
			}
			taken[outfile.Place(path)] = "replace other rows that go there"
		}
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && path != Standard
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && path != Standard
}
