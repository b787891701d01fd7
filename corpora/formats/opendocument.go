package formats

// openDocument adds the text of an ODT, ODP or ODS file.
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
	if err := b.openDocumentPart("content.xml"); err != nil || !b.has("styles.xml") {
		return err
	}
	return b.openDocumentPart("styles.xml") // page headers and footers
}

func (b *bundle) openDocumentPart(part string) error {
	text, paragraphs := &b.x.text, 0
	return b.scan(part, func(s *xmlScanner) error {
		if s.event == xmlText {
			if paragraphs > 0 {
				text.addFlowing(s.tokens.Text())
			}
			return nil
		}
		switch string(s.name) {
		case "p", "h":
			text.endLine()
			if s.event == xmlStart {
				paragraphs++
			} else {
				paragraphs--
			}
		case "line-break":
			text.endLine()
		case "s", "tab", "desc":
			text.endWord()
		case "tracked-changes", "annotation", "note-citation", "binary-data", "ruby-text":
			if s.event == xmlStart {
				s.skip()
			}
		}
		return nil
	})
}
