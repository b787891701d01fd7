package corpora

import (
	"path"
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora/internal/table"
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

// checkSplits refuses class folders or shards that are the parts of a data set,
// which nobody means to learn together.
func (t tree) checkSplits(sharded bool) error {
	names := slices.DeleteFunc(slices.Clone(t.Top), func(name string) bool { return !isFolder(name) && (!sharded || !table.MayBeShard(name)) })
	train := slices.IndexFunc(names, func(name string) bool { return splitOf(name) == "train" })
	test := slices.IndexFunc(names, func(name string) bool { return splitOf(name) == "test" })
	if train < 0 || test < 0 || slices.ContainsFunc(names, func(name string) bool { return splitOf(name) == "" }) {
		return nil
	}
	for e := range t.Files {
		if inner, ok := strings.CutPrefix(e.Key, names[train]); ok && !isNotice(inner) {
			if !sharded && !strings.Contains(inner, "/") && !table.MayBeShard(inner) {
				return nil // Folders of documents are classes, whatever their names.
			}
			break
		}
	}
	for i, name := range names {
		if strings.HasPrefix(strings.ToLower(name), "test") { // rather than the validation split
			test = i
		}
	}
	first, toTrain, toTest := "", path.Join(t.root, names[train]), path.Join(t.root, names[test])
	if t.packed {
		first, toTrain, toTest = "unpack them, and ", names[train], names[test]
	}
	advice := setting.Phrase{
		Library: "train on " + toTrain + ", and evaluate on " + toTest,
		Command: "run `doccls train " + output.ShellWord(toTrain) + " -o MODEL`, then `doccls eval MODEL " + output.ShellWord(toTest) + "`",
	}
	return setting.Errorf("%s and %s are parts of a data set, and not to be learned together; %s%v", names[train], names[test], first, advice)
}
