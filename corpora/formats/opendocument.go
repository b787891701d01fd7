package formats

import (
	"cmp"
	"strconv"
)

// An openDocument reads an ODT, ODP or ODS file.
type openDocument struct {
	text       *pendingText
	paragraphs int       // that are open
	repeats    []repeats // the rows and cells that are open

	style        string          // the one being defined
	hiddenTables map[string]bool // by the name of their style
	masters      map[string]bool // the page styles that the content names
	isWorkbook   bool
	hasSlides    bool
	inStyles     bool
}

// repeats is a row or a cell that stands for several like it.
type repeats struct {
	start, times int
	value        string // of a cell, for writers that leave out its paragraph
}

// openDocument adds the content, and then the headers and footers of its pages.
func (b *bundle) openDocument() error {
	const manifest = "META-INF/manifest.xml"
	if b.has(manifest) {
		locked := false
		err := b.scan(manifest, func(s *xmlScanner) error {
			locked = locked || s.opens("encryption-data")
			return nil
		})
		if locked {
			return errPassword
		} else if err != nil {
			return err
		}
	}
	d := &openDocument{text: &b.x.text, hiddenTables: make(map[string]bool), masters: make(map[string]bool)}
	if err := b.scan("content.xml", d.visit); err != nil || !b.has("styles.xml") {
		return err
	}
	d.inStyles = true
	return b.scan("styles.xml", d.visit)
}

func (d *openDocument) visit(s *xmlScanner) error {
	switch {
	case s.event == xmlText && d.paragraphs > 0:
		d.text.addFlowing(s.tokens.Text())
	case s.event == xmlText:
	case s.event == xmlStart && d.isUnseen(s):
		s.skip()
	default:
		d.element(s)
	}
	return nil
}

// isUnseen reports whether the element just opened is no part of what a reader sees.
func (d *openDocument) isUnseen(s *xmlScanner) bool {
	switch string(s.name) {
	case "tracked-changes", "annotation", "note-citation", "binary-data", "ruby-text", "script", "forms",
		"content-validations", "covered-table-cell", "handout-master", "page-number":
		return true
	case "date", "time", "sheet-name", "page-count", "file-name", "title":
		// In a sheet's page style these hold stand-ins, such as ??? and 00/00/0000.
		return d.inStyles && d.isWorkbook
	case "frame":
		return s.attrs(":placeholder")[0] == "true"
	case "section", "header", "footer", "header-left", "footer-left", "header-first", "footer-first":
		display := s.attrs(":display")[0]
		return display == "none" || display == "false"
	case "table":
		return d.hiddenTables[s.attrs(":style-name")[0]]
	case "master-page":
		name := s.attrs(":name")[0]
		if d.isWorkbook {
			return !d.masters[name] && (len(d.masters) > 0 || name != "Default")
		}
		return d.hasSlides // whose masters hold prompts for the editor
	}
	return false
}

func (d *openDocument) element(s *xmlScanner) {
	opens := s.event == xmlStart
	switch string(s.name) {
	case "p", "h", "header-decl", "footer-decl":
		d.text.endLine()
		if opens {
			d.paragraphs++
		} else {
			d.paragraphs--
		}
	case "line-break":
		d.text.endLine()
	case "s", "tab", "desc", "frame", "number":
		d.text.endWord()
	case "spreadsheet":
		d.isWorkbook = true
	case "presentation", "drawing":
		d.hasSlides = true
	case "style":
		if opens {
			a := s.attrs(":name", ":master-page-name")
			if d.style = a[0]; a[1] != "" {
				d.masters[a[1]] = true
			}
		}
	case "table-properties":
		if opens && s.attrs(":display")[0] == "false" {
			d.hiddenTables[d.style] = true
		}
	case "table-row", "table-cell":
		if opens {
			d.startRepeats(s)
		} else {
			d.endRepeats()
		}
	}
}

func (d *openDocument) startRepeats(s *xmlScanner) {
	a := s.attrs(":number-rows-repeated", ":number-columns-repeated", ":value", ":string-value", ":date-value")
	times, _ := strconv.Atoi(a[0] + a[1])
	d.repeats = append(d.repeats, repeats{len(d.text.bytes), times, cmp.Or(a[2], a[3], a[4])})
}

func (d *openDocument) endRepeats() {
	if len(d.repeats) == 0 {
		return
	}
	r := d.repeats[len(d.repeats)-1]
	d.repeats = d.repeats[:len(d.repeats)-1]
	if len(d.text.bytes) <= r.start && r.value != "" {
		d.text.addString(r.value + "\n")
	}
	once := d.text.bytes[min(r.start, len(d.text.bytes)):]
	for i := 1; i < r.times && len(once) > 0 && !d.text.full; i++ {
		d.text.add(once)
	}
}
