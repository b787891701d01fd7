package answers

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
)

// Columns are what a Writer adds to each answer.
type Columns struct {
	// Top is how many candidates each decision lists.
	Top int
	// Scores are the labels of each decision's Scores.
	Scores []string
	// ID names the input's column that holds the id.
	ID string
	// Keep names its columns that are copied, each as NAME or NEW=NAME. "all"
	// stands for every column that is not named.
	Keep []string
}

// NeedCells reports whether the documents must be read with their cells.
func (c Columns) NeedCells() bool { return c.ID != "" || len(c.Keep) > 0 }

// A kept is a column of the input, and its name in the output.
type kept struct{ name, source string }

// extras are the input's columns that are copied beside the answer.
type extras struct {
	cells []corpora.Cell // of the present row, by their names in the output

	wanted bool // anything of the input's columns
	id     string
	named  []kept
	all    bool
	// ragged says that the format has no header, so that rows may differ.
	ragged bool
	taken  []string // the names of the answer's own columns
	// rest are the columns that "all" stands for, and restKnown says that a row has shown them.
	rest      []string
	restKnown bool
	// shape are the columns of the last row, and places those of the rest in it, or -1.
	shape  []string
	places []int
	// unseen are the wanted columns that no row has had, and first the columns of the first.
	unseen, first []string
}

// want notes the input's columns that c asks for.
func (x *extras) want(c Columns) error {
	x.id, x.wanted = c.ID, c.NeedCells()
	if c.ID != "" {
		x.unseen = []string{c.ID}
	}
	for _, spec := range c.Keep {
		name, source, renamed := strings.Cut(spec, "=")
		if !renamed {
			source = name
		}
		k := kept{strings.TrimSpace(name), strings.TrimSpace(source)}
		switch {
		case k.name == "" || k.source == "":
			return errors.New("a column's name is empty")
		case !renamed && k.name == "all":
			x.all = true
			continue
		case !renamed && x.isID(k.name):
		case slices.Contains(x.taken, k.name):
			return errClash(k)
		default:
			x.named, x.taken = append(x.named, k), append(x.taken, k.name)
		}
		x.unseen = append(x.unseen, k.source)
	}
	return nil
}

// Sources returns the input's columns that the rows need, or nil for all.
func (w *Writer) Sources() []string {
	if w.all {
		return nil
	}
	return slices.Clone(w.unseen)
}

// isID reports whether a column is in the output already, as its id.
func (x *extras) isID(name string) bool {
	return name == "id" && strings.EqualFold(cmp.Or(x.id, "id"), name)
}

func errClash(k kept) error {
	return fmt.Errorf("two columns would be named %q; give one another name, as in --keep-columns %s",
		k.name, output.ShellWord("my_"+k.name+"="+k.source))
}

// recordOf takes the fields of a document that is no row, such as a mail, for its cells.
func recordOf(doc *corpora.Document) *corpora.Record {
	if doc.Record != nil && doc.Record.Cells != nil {
		return doc.Record
	}
	record := &corpora.Record{Sparse: true}
	for _, field := range doc.Fields {
		record.Cells = append(record.Cells, corpora.Cell{Name: field.Name, Value: field.Text})
	}
	return record
}

var null = corpora.Cell{Value: "null", JSON: true}

// fill takes the id and the kept cells from a decision's document.
func (x *extras) fill(d *classifier.Decision) error {
	if !x.wanted {
		return nil
	}
	record := recordOf(&d.Document)
	if err := x.see(d.ID, record); err != nil {
		return err
	}
	if cell, ok := record.Cell(x.id); ok && x.id != "" {
		d.ID = cmp.Or(strings.TrimSpace(cell.Text()), d.ID)
	}
	x.cells = x.cells[:0]
	if x.all {
		if err := x.fillRest(record.Cells); err != nil {
			return fmt.Errorf("%s: %w", d.ID, err)
		}
	}
	for _, k := range x.named {
		cell, ok := record.Cell(k.source)
		if !ok {
			cell = null
		}
		cell.Name = k.name
		x.cells = append(x.cells, cell)
	}
	return nil
}

// fillRest adds the cells that "all" stands for.
func (x *extras) fillRest(cells []corpora.Cell) error {
	if !slices.EqualFunc(cells, x.shape, func(c corpora.Cell, name string) bool { return c.Name == name }) {
		x.shape = namesOf(cells)
		if err := x.placeRest(); err != nil {
			return err
		}
	}
	for i, place := range x.places {
		cell := null
		if place >= 0 {
			cell = cells[place]
		}
		cell.Name = x.rest[i]
		x.cells = append(x.cells, cell)
	}
	return nil
}

// placeRest finds the rest in a row of a new shape. Under a header, the first
// row decides what the rest are.
func (x *extras) placeRest() error {
	var names []string
	places := map[string]int{}
	for place, name := range x.shape {
		if x.isID(name) || slices.ContainsFunc(x.named, func(k kept) bool { return strings.EqualFold(k.source, name) }) {
			continue
		}
		if _, twice := places[name]; twice || slices.Contains(x.taken, name) {
			return errClash(kept{name, name})
		}
		names, places[name] = append(names, name), place
	}
	if x.ragged || !x.restKnown {
		x.rest, x.restKnown = names, len(x.shape) > 0
	}
	x.places = x.places[:0]
	for _, name := range x.rest {
		place, ok := places[name]
		if !ok {
			place = -1
		}
		x.places = append(x.places, place)
		delete(places, name)
	}
	for _, name := range names {
		if _, left := places[name]; left {
			return fmt.Errorf("the first row has no column %q, so the header lacks it; name it in --keep-columns, or use --format json", name)
		}
	}
	return nil
}

// waits reports whether the header needs a row that has not come yet.
func (x *extras) waits(d *classifier.Decision) bool {
	return x.all && !x.ragged && !x.restKnown && len(recordOf(&d.Document).Cells) == 0
}

// see notes which of the wanted columns a row has. One that a table's header
// lacks is an error at once.
func (x *extras) see(id string, record *corpora.Record) error {
	if len(x.unseen) == 0 {
		return nil
	}
	if x.first == nil {
		x.first = namesOf(record.Cells)
	}
	x.unseen = slices.DeleteFunc(x.unseen, func(name string) bool {
		_, ok := record.Cell(name)
		return ok
	})
	if len(x.unseen) > 0 && !record.Sparse && len(record.Cells) > 0 {
		return fmt.Errorf("%s: %w", id, x.missing())
	}
	return nil
}

// missing names a wanted column that no row has had, if there is one.
func (x *extras) missing() error {
	if len(x.unseen) == 0 {
		return nil
	}
	flag, among := "--keep-columns", ""
	if x.unseen[0] == x.id {
		flag = "--id-column"
	}
	if len(x.first) > 0 {
		among = " among " + output.Some(x.first)
	}
	return fmt.Errorf("no column %q%s; check %s", x.unseen[0], among, flag)
}

// keptNames returns the names of the kept columns, even before there is a row.
func (x *extras) keptNames() []string {
	names := slices.Clone(x.rest)
	for _, k := range x.named {
		names = append(names, k.name)
	}
	return names
}

func namesOf(cells []corpora.Cell) (names []string) {
	for _, cell := range cells {
		names = append(names, cell.Name)
	}
	return names
}
