package corpora

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
)

// daskPart ends the names of Dask's shards, whatever their format.
const daskPart = ".part"

// isJobMark says whether Spark, Hadoop or Dask left a file of this name beside
// a table's shards.
func isJobMark(name string) bool {
	for _, mark := range [...]string{"_SUCCESS", "_started_", "_committed_", "_metadata", "_common_metadata", "_temporary/", "_spark_metadata/"} {
		if strings.HasPrefix(name, mark) {
			return true
		}
	}
	return false
}

// shardFiles lists a folder's files if by their places they could be the shards
// of one table: side by side, or in partitions such as "year=2024".
func (w *walk) shardFiles(children []child) (files []entry) {
	var add func(children []child, prefix string) bool
	add = func(children []child, prefix string) bool {
		for _, c := range children {
			switch {
			case isJobMark(c.key), !c.isFolder() && isNotice(c.key):
			case !c.isFolder():
				files = append(files, w.entry(c, prefix))
			case c.target != "" || !strings.Contains(c.key, "="):
				return false
			default:
				inner, err := w.list(c.path, prefix+c.key)
				if err != nil || !add(inner, prefix+c.key) {
					return false
				}
			}
		}
		return true
	}
	if w.s.Whole || w.s.Lines || !add(children, "") {
		return nil
	}
	return files
}

// shardMembers is shardFiles for an archive's sorted files, which may lie in one
// wrapping folder. Their keys leave that out.
func (s *scan) shardMembers(files []entry) (shards []entry) {
	if s.Lines {
		return nil
	}
	wrapper, found := "", false
	for _, e := range files {
		if isBesideShards(e.key) {
			continue
		}
		if top, _, inFolder := strings.Cut(e.key, "/"); !found && inFolder && !strings.Contains(top, "=") {
			wrapper = top + "/"
		}
		e.key, found = strings.CutPrefix(e.key, wrapper)
		if !found || !isPartition(path.Dir(e.key)) {
			return nil
		}
		shards = append(shards, e)
	}
	return shards
}

// isBesideShards says whether an archive's file is a notice, or lies in or is a job's mark.
func isBesideShards(key string) bool {
	return isNotice(key) || slices.ContainsFunc(strings.SplitAfter(key, "/"), isJobMark)
}

func isPartition(folder string) bool {
	return folder == "." || !slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool { return !strings.Contains(name, "=") })
}

// mayHoldRows says whether a file's name is one that a shard or a file of sequences has.
func mayHoldRows(name string) bool {
	name = unpackedName(name)
	switch extension(name) {
	case ".json", ".parquet", ".xlsx", daskPart:
		return true
	case "":
		return strings.HasPrefix(path.Base(name), "part-")
	}
	return layoutByName(name) != unknownLayout
}

var errNoTable = errors.New("not a table")

// tryShard returns nil if a file is a table with the text column, io.EOF if it
// has no row, and otherwise the reason why it is no shard.
func (s *scan) tryShard(e entry) error {
	trial, verdict := *s, io.EOF
	trial.Unlabelled, trial.Listener = true, nil
	trial.yield = func(_ Document, err error) bool {
		verdict = nil
		if missing, ok := errors.AsType[missingColumn](err); ok {
			verdict = missing
		}
		return false
	}
	err := trial.shard(e)
	if err != nil && !errors.Is(err, errStopped) {
		return err
	}
	return verdict
}

// shard emits the rows of one shard.
func (s *scan) shard(e entry) error {
	if e.open == nil {
		return errNoTable
	}
	return e.with(func(e entry, r io.Reader) error {
		c, err := s.probe(e, r)
		if err != nil {
			return err
		}
		defer c.close()
		read := s.shardReader(c)
		if read == nil {
			return errNoTable
		}
		return read(c)
	})
}

// shardReader returns the function that reads a file with columns or sequences, or nil.
func (s *scan) shardReader(c *content) func(*content) error {
	if c.kind == formatsTable {
		return s.formatsTable
	}
	if c.kind != plain || notText(c.unread(), s.override) != nil {
		return nil
	}
	s.transcode(c)
	l := layoutByName(c.name)
	if l == unknownLayout && slices.Contains([]string{"", ".json", daskPart}, extension(c.name)) {
		l = s.layoutByContent(c)
	}
	switch {
	case l == delimited:
		return s.delimited
	case l == fastaRecords:
		return s.fasta
	case l == jsonRows, len(c.peek(1)) == 0:
		return s.json
	}
	return nil
}

// shards emits the rows of files as those of one table, if all are tables with
// the text column, and reports whether that has dealt with them.
func (s *scan) shards(root string, files []entry, form splitForm) (bool, error) {
	var keys []string // of the files with rows
	for _, e := range files {
		err := s.tryShard(e)
		switch {
		case err == nil:
			keys = append(keys, e.key)
		case isEnd(err):
		case len(keys) == 0 && (s.Unlabelled || errors.Is(err, errNoTable) || strings.Contains(e.key, "/")):
			return false, nil
		case s.Unlabelled:
			s.warn(root, fmt.Errorf("each file is taken as one document, since not all are shards of a table: %s: %w", e.key, err))
			return false, nil
		default:
			return true, fmt.Errorf("no class folders, and not the shards of a table: %s: %w", e.key, err)
		}
	}
	if len(keys) == 0 {
		return false, nil
	}
	s.warnOfSplits(root, keys, form)
	defer func() { s.partition = nil }()
	for _, e := range files {
		s.partition = partitionOf(e.key)
		if err := s.shard(e); err != nil {
			return true, fmt.Errorf("%s: %w", e.key, err)
		}
	}
	return true, nil
}

// partitionOf returns the columns that a shard's path holds in place of its rows.
func partitionOf(key string) (columns []Field) {
	for folder := range strings.SplitSeq(path.Dir(key), "/") {
		name, value, ok := strings.Cut(folder, "=")
		if !ok {
			continue
		}
		if plain, err := url.PathUnescape(value); err == nil {
			value = plain
		}
		if value == "__HIVE_DEFAULT_PARTITION__" {
			value = ""
		}
		columns = append(columns, Field{name, value})
	}
	return columns
}
