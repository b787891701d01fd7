package formats

import (
	"io"
	"path"
	"slices"
	"strconv"
	"unicode"

	"github.com/doccls/doccls/internal/base/setting"
)

// A relation is a link from one part of an Office Open XML file to another.
type relation struct {
	id, role, part string
}

// relations returns the links from a part, or from the file if part is empty.
func (b *bundle) relations(part string) (found []relation, err error) {
	dir, file := path.Split(part)
	name := dir + "_rels/" + file + ".rels"
	if !b.has(name) {
		return nil, nil
	}
	err = b.scan(name, func(s *xmlScanner) error {
		if s.opens("relationship") {
			a := s.attrs("id", "type", "target")
			// Transitional and strict files differ in all but a type's last word.
			found = append(found, relation{a[0], path.Base(a[1]), b.resolve(part, a[2])})
		}
		return nil
	})
	return found, err
}

func partsByID(relations []relation) map[string]string {
	parts := make(map[string]string, len(relations))
	for _, r := range relations {
		parts[r.id] = r.part
	}
	return parts
}

// mainPart returns the document, presentation or workbook, and its links.
func (b *bundle) mainPart() (string, []relation, error) {
	top, err := b.relations("")
	if err != nil {
		return "", nil, err
	}
	i := slices.IndexFunc(top, func(r relation) bool { return r.role == "officeDocument" })
	if i < 0 || path.Ext(top[i].part) == ".bin" {
		return "", nil, setting.Errorf("a kind of Office file that is not supported; name a converter with %v",
			converterFor("EXT"))
	}
	links, err := b.relations(top[i].part)
	return top[i].part, links, err
}

func hasRole(links []relation, role string) bool {
	return slices.ContainsFunc(links, func(r relation) bool { return r.role == role })
}

// openXML adds the text of a DOCX, PPTX or XLSX file.
func (b *bundle) openXML() error {
	main, links, err := b.mainPart()
	switch {
	case err != nil:
		return err
	case hasRole(links, "worksheet"):
		return b.workbookText(main, links)
	case hasRole(links, "slide"):
		return b.slides(main, links)
	}
	if err := b.linked(links, "header"); err != nil {
		return err
	}
	if err := b.paragraphs(main); err != nil {
		return err
	}
	return b.linked(links, "aFChunk", "diagramData", "footnotes", "endnotes", "footer")
}

// slides adds each slide with its notes, in the order in which they are shown.
func (b *bundle) slides(presentation string, links []relation) error {
	parts := partsByID(links)
	return b.scan(presentation, func(s *xmlScanner) error {
		if !s.opens("sldid") {
			return nil
		}
		slide, ok := parts[s.attrs(":id")[0]]
		if !ok {
			return nil // the list of a section, which names slides by number
		}
		if err := b.paragraphs(slide); err != nil {
			return err
		}
		links, err := b.relations(slide)
		if err != nil {
			return err
		}
		return b.linked(links, "diagramData", "notesSlide")
	})
}

// linked adds the text of the parts that have these roles.
func (b *bundle) linked(links []relation, roles ...string) (err error) {
	for _, role := range roles {
		for _, link := range links {
			switch {
			case link.role != role || !b.has(link.part):
			case role == "aFChunk": // HTML or RTF that Word merges in on opening
				err = b.read(link.part, func(r io.Reader) error { return b.x.attached(link.part, r, "") })
			default:
				err = b.paragraphs(link.part)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// paragraphs adds the text of a part in WordprocessingML or DrawingML. Both
// keep it in elements t inside paragraphs p; deleted text and field codes have
// other names.
func (b *bundle) paragraphs(part string) error {
	p := paragraphReader{text: &b.x.text}
	return b.scan(part, p.visit)
}

type paragraphReader struct {
	text   *pendingText
	inText bool
	hidden bool // the present run is
	pieces int  // of text so far
	// choices has pieces at the start of each open AlternateContent.
	choices []int
}

func (p *paragraphReader) visit(s *xmlScanner) error {
	switch s.event {
	case xmlText:
		if p.inText {
			p.add(s.tokens.Text())
		}
	case xmlStart:
		p.open(s)
	case xmlEnd:
		p.inText = false
		if s.closes("p") {
			p.text.endLine()
		} else if s.closes("alternatecontent") {
			p.choices = p.choices[:max(len(p.choices)-1, 0)]
		}
	}
	return nil
}

func (p *paragraphReader) add(text []byte) {
	if p.pieces++; !p.hidden {
		p.text.add(text)
	}
}

func (p *paragraphReader) open(s *xmlScanner) {
	switch string(s.name) {
	case "t":
		p.inText = true
	case "r":
		p.hidden = false
	case "vanish":
		value := s.attrs(":val")[0]
		p.hidden = value != "0" && value != "false" && value != "off"
	case "p", "br", "cr":
		p.text.endLine()
	case "tab", "ptab":
		p.text.endWord()
	case "nobreakhyphen":
		p.add([]byte("-"))
	case "sym", "symex":
		code, err := strconv.ParseUint(s.attrs(":char")[0], 16, 21)
		if r := rune(code); err == nil && unicode.IsGraphic(r) {
			p.add([]byte(string(r)))
		} else { // a picture in a symbol font
			p.text.endWord()
		}
	case "alternatecontent":
		p.choices = append(p.choices, p.pieces)
	case "fallback":
		// It repeats the choice before it for older readers, unless that gave no text.
		if n := len(p.choices); n == 0 || p.choices[n-1] < p.pieces {
			s.skip()
		}
	case "del", "movefrom", "rt", "rprchange":
		// What was deleted or moved away, a reading aid, or a run's earlier style.
		s.skip()
	}
}
