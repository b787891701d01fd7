package formats

// openElements is the HTML standard's stack of that name, as far as it takes to
// tell where a hidden element ends.
type openElements struct {
	stack  []tag
	byName map[string]int // how many of each are open
	hiding int            // how many of them hide their content
}

func (o *openElements) hidden() bool { return o.hiding > 0 }

func (o *openElements) push(t tag) {
	if isVoid(t.name) {
		return
	}
	if o.byName == nil {
		o.byName = make(map[string]int)
	}
	o.stack = append(o.stack, t)
	o.byName[t.name]++
	if t.hides {
		o.hiding++
	}
}

// close ends the innermost element of this name, with all that is open inside it.
func (o *openElements) close(name string) {
	for want := o.byName[name] - 1; want >= 0 && o.byName[name] > want; {
		last := o.stack[len(o.stack)-1]
		o.stack = o.stack[:len(o.stack)-1]
		o.byName[last.name]--
		if last.hides {
			o.hiding--
		}
	}
}

// closeImplied ends the elements whose end tags may be left out before this start tag.
func (o *openElements) closeImplied(start string) {
	const mostInline = 16 // unclosed ones to look past, so that the time stays linear
	for i := len(o.stack) - 1; i >= max(0, len(o.stack)-mostInline); i-- {
		name := o.stack[i].name
		if isEndedBy(name, start) {
			o.close(name)
		} else if !isInline(name) {
			return
		}
	}
}

func isEndedBy(open, start string) bool {
	endsRow := start == "tr" || start == "tbody" || start == "tfoot"
	switch open {
	case "p":
		return isBlock(start) || endsRow || start == "td" || start == "th"
	case "li", "option":
		return start == open
	case "dt", "dd":
		return start == "dt" || start == "dd"
	case "rt", "rp":
		return start == "rt" || start == "rp"
	case "td", "th", "caption":
		return endsRow || start == "td" || start == "th" || start == "thead"
	case "tr":
		return endsRow
	case "thead", "tbody":
		return start == "tbody" || start == "tfoot"
	}
	return false
}

func isBlock(name string) bool {
	switch name {
	case "address", "article", "aside", "blockquote", "center", "dd", "details", "dialog", "div", "dl", "dt",
		"fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hgroup",
		"hr", "li", "main", "menu", "nav", "ol", "p", "pre", "search", "section", "summary", "table", "ul":
		return true
	}
	return false
}

// isInline reports whether an element can stand in the middle of a word.
func isInline(name string) bool {
	switch name {
	case "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "ins", "kbd",
		"mark", "nobr", "q", "ruby", "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u",
		"var", "wbr":
		return true
	}
	return false
}

func isVoid(name string) bool {
	switch name {
	case "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr":
		return true
	}
	return false
}

func isNeverShown(name string) bool {
	switch name {
	case "script", "style", "template", "datalist", "noembed", "rp":
		return true
	}
	return false
}
