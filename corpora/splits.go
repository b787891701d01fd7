package corpora

import (
	"path"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/setting"
)

// splitOf returns "train" or "test" for the name of a folder or a table that is
// such a part of a data set, and otherwise "".
func splitOf(name string) string {
	stem := strings.ToLower(name)
	if end := strings.IndexAny(stem, "./"); end >= 0 {
		stem = stem[:end]
	}
	for word := range strings.FieldsFuncSeq(stem, func(r rune) bool { return strings.ContainsRune("-_ ", r) }) {
		switch word {
		case "train", "training":
			return "train"
		case "test", "testing", "val", "valid", "validation", "dev", "eval":
			return "test"
		}
	}
	return ""
}

// A splitForm is the way in which the parts of a data set are stored together.
type splitForm int

const (
	splitFolders splitForm = iota
	splitArchive
	splitTables
	splitTablesInArchive
)

// warnOfSplits warns if the class folders or shards of labelled data are the
// parts of a data set, which nobody means to learn together.
func (s *scan) warnOfSplits(root string, names []string, form splitForm) {
	train := slices.IndexFunc(names, func(name string) bool { return splitOf(name) == "train" })
	test := slices.IndexFunc(names, func(name string) bool { return splitOf(name) == "test" })
	if s.Unlabelled || train < 0 || test < 0 || slices.ContainsFunc(names, func(name string) bool { return splitOf(name) == "" }) {
		return
	}
	for i, name := range names {
		if strings.HasPrefix(strings.ToLower(name), "test") { // rather than the validation split
			test = i
		}
	}
	taken, toTrain, toTest := "are taken as classes;", path.Join(root, names[train]), path.Join(root, names[test])
	switch form {
	case splitFolders:
	case splitArchive:
		taken, toTrain, toTest = taken+" unpack them, and", names[train], names[test]
	case splitTables:
		taken = "are read as one table;"
	case splitTablesInArchive:
		taken, toTrain, toTest = "are read as one table; unpack them, and", names[train], names[test]
	}
	advice := setting.Phrase{
		Library: "train on " + toTrain + ", and evaluate on " + toTest,
		Command: "run `doccls train " + output.ShellWord(toTrain) + " -o MODEL`, then `doccls eval MODEL " + output.ShellWord(toTest) + "`",
	}
	s.warn(root, setting.Errorf("%s and %s %s %v", names[train], names[test], taken, advice))
}
