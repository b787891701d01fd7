package corpora

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/corpora/internal/table"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/document/archive"
)

// A tree is a folder or an archive that the caller named.
type tree struct {
	source.Tree
	pass   *pass
	root   string
	packed bool
}

func readFolder(p *pass, fsys fs.FS, name string) error {
	files, err := p.files.Folder(fsys, name)
	if err != nil {
		return p.unreadable(name, err)
	}
	return queued(p, tree{files, p, name, false}.fill)
}

// readArchive emits the files of a tar or zip archive. Those of one that was not
// named, but lies in a class folder, inherit its label.
func readArchive(f file, named bool) error {
	p := f.pass
	add := func(q *queue, e source.Entry) error {
		if !named {
			e.Key = f.Key + "/" + e.Key
		}
		return q.add(member{Entry: e, mayBeShard: p.Unlabelled && !p.Lines})
	}
	if f.Kind == source.Tar && p.Unlabelled {
		return queued(p, func(q *queue) error { return f.EachStored(func(e source.Entry) error { return add(q, e) }) })
	}
	files, err := f.Members()
	if err != nil {
		return err
	}
	if !named {
		return queued(p, func(q *queue) (err error) {
			for i := 0; err == nil && i < len(files); i++ {
				err = add(q, files[i])
			}
			return err
		})
	}
	if sole, ok := soleTable(p, files); ok {
		sole.ID, sole.Key = f.ID, ""
		return readNamed(p, sole)
	}
	lookThroughWrapper(files)
	return queued(p, tree{source.TreeOf(files), p, f.ID, true}.fill)
}

// soleTable finds the table in an archive that only serves to compress it. A
// workbook with no text column, such as an invoice, is a document like any other.
func soleTable(p *pass, files []source.Entry) (source.Entry, bool) {
	isData := func(e source.Entry) bool { return !isNotice(path.Base(e.Key)) }
	i := slices.IndexFunc(files, isData)
	if i < 0 || slices.ContainsFunc(files[i+1:], isData) || !table.MayBeShard(files[i].Name) {
		return source.Entry{}, false
	}
	return files[i], !p.Unlabelled || table.LayoutByName(files[i].Name) != table.Prose || tryShard(p, files[i]) == nil
}

// lookThroughWrapper takes an archive's only top folder off the keys of its
// files, if that holds folders in turn, or only tables.
func lookThroughWrapper(files []source.Entry) {
	wrapper, deep, tables := "", false, true
	for _, e := range files {
		if top, rest, inFolder := strings.Cut(e.Key, "/"); inFolder {
			if wrapper = cmp.Or(wrapper, top); top != wrapper || isPartition(top) {
				return
			}
			deep, tables = deep || strings.Contains(rest, "/"), tables && (table.MayBeShard(rest) || isNotice(rest))
		}
	}
	for i := 0; (deep || tables) && i < len(files); i++ {
		files[i].Key = strings.TrimPrefix(files[i].Key, wrapper+"/")
	}
}

func isFolder(name string) bool { return strings.HasSuffix(name, "/") }

// isPartition says whether a folder is named for a column's value, as "year=2024" is.
func isPartition(name string) bool { return strings.Contains(name, "=") }

// isNotice says whether a key is that of a file at the top that describes the data set.
func isNotice(key string) bool {
	if strings.Contains(key, "/") {
		return false
	}
	stem, _, _ := strings.Cut(strings.ToLower(key), ".")
	return strings.HasPrefix(stem, "readme") || slices.Contains([]string{"license", "licence", "copying", "notice", "citation", "changelog"}, stem)
}

func (t tree) fill(q *queue) error {
	if t.pass.Unlabelled {
		return t.toClassify(q)
	}
	sharded, err := t.isSharded()
	if err != nil {
		return err
	}
	if err := t.checkSplits(sharded); err != nil {
		return err
	}
	class, guessed := classFolder{queue: q}, map[string]bool{}
	for e := range t.Files {
		switch name := t.pass.classOf(e.Key); {
		case errors.Is(e.Err, ErrFiled):
			guessed[name], err = true, q.add(member{Entry: e})
		case name != "" && !sharded:
			err = class.add(name, e)
		case !isNotice(path.Base(e.Key)):
			if err = class.flush(); err == nil {
				err = q.add(member{Entry: e, mayBeShard: sharded, loose: true})
			}
		}
		if err != nil {
			return err
		}
	}
	for _, name := range append(class.met, "") {
		delete(guessed, name)
	}
	if len(guessed) > 0 {
		t.pass.warn(t.root, fmt.Errorf("no class comes from %s, where sort filed every file", output.Some(slices.Sorted(maps.Keys(guessed)))))
	}
	return class.flush()
}

// A classFolder labels the files of one class after another. Tables give their
// rows where a class holds nothing else. Among other files a spreadsheet is
// somebody's document, even if it has a column "Text".
type classFolder struct {
	queue  *queue
	labels []string
	met    []string       // all classes so far
	tables []source.Entry // wait until that is known
	mixed  bool
}

func (c *classFolder) add(class string, e source.Entry) error {
	if c.labels == nil || c.labels[0] != class {
		if err := c.flush(); err != nil {
			return err
		}
		c.labels, c.mixed = []string{strings.Clone(class)}, c.queue.pass.Lines
		c.met = append(c.met, c.labels[0])
	}
	e.Labels = c.labels
	c.tables = append(c.tables, e)
	if c.mixed = c.mixed || !table.MayBeShard(e.Name); c.mixed {
		return c.flush()
	}
	return nil
}

func (c *classFolder) flush() error {
	for _, e := range c.tables {
		if err := c.queue.add(member{Entry: e, mayBeShard: !c.mixed || table.IsDataSet(e.Name) && !c.queue.pass.Lines}); err != nil {
			return err
		}
	}
	c.tables = c.tables[:0]
	return nil
}

// toClassify adds every file, but for the notices of what looks like a data set.
func (t tree) toClassify(q *queue) error {
	rows := !t.pass.Whole && !t.pass.Lines
	isData := func(name string) bool { return isFolder(name) || rows && table.MayBeShard(name) }
	dataSet := slices.ContainsFunc(t.Top, isData) && !slices.ContainsFunc(t.Top, func(name string) bool { return !isData(name) && !isNotice(name) })
	for e := range t.Files {
		if dataSet && isNotice(e.Key) {
			continue
		}
		if err := q.add(member{Entry: e, mayBeShard: rows}); err != nil {
			return err
		}
	}
	return nil
}

// isSharded tells the shards of a table, which lie side by side or in partitions,
// from class folders. It refuses what is neither.
func (t tree) isSharded() (bool, error) {
	if len(t.Top) == 0 || slices.ContainsFunc(t.Top, func(name string) bool { return isFolder(name) && !isPartition(name) }) {
		return false, nil
	}
	var fault error
	for e := range t.Files {
		if t.pass.Lines || !table.MayBeShard(e.Name) {
			continue
		}
		err := tryShard(t.pass, e)
		if err == nil {
			return true, nil
		} else if fault == nil && !errors.Is(err, errNoTable) {
			fault = fmt.Errorf("no class folders, and not the shards of a table: %s: %w", e.Key, err)
		}
	}
	if slices.ContainsFunc(t.Top, isFolder) {
		return false, nil
	}
	return false, cmp.Or(fault, errors.New("no class folders; put each class's files in a subfolder named for it, or name a table itself"))
}

// classOf returns the first folders on the way to a file, or "" if it lies in none.
func (p *pass) classOf(key string) string {
	if folders, name := path.Split(key); p.undated {
		key = archive.Undated(folders) + name
	}
	end := -1
	for range p.depth {
		slash := strings.IndexByte(key[end+1:], '/')
		if slash < 0 {
			break
		}
		end += 1 + slash
	}
	return key[:max(end, 0)]
}
