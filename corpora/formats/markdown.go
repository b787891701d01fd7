package formats

import (
	"html"
	"io"
	"strings"
)

// markdown adds the text of a Markdown file without its marks and the targets
// of its links. It goes a line at a time, in linear time: words are all that
// matter here, not the tree that a renderer needs.
func (x *extraction) markdown(r io.Reader) error {
	source, err := x.decodeAll(r, "")
	fence := ""
	for line := range strings.FieldsFuncSeq(source, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		switch {
		case x.text.full:
			return nil
		case fence != "" && strings.HasPrefix(line, fence):
			fence = ""
		case fence != "":
			x.text.addString(line)
		case strings.HasPrefix(line, "~~~"), strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`"):
			fence = line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
		case strings.Trim(line, "-=*_|: ") != "" && !isLinkDefinition(line):
			x.text.addString(html.UnescapeString(inlineText(withoutBlockMarks(line))))
		}
		x.text.endLine()
	}
	return err
}

// isLinkDefinition reports whether a line is `[name]: target "title"`.
func isLinkDefinition(line string) bool {
	name, rest, ok := strings.Cut(line, "]:")
	_, title, _ := strings.Cut(strings.TrimSpace(rest), " ")
	return ok && strings.HasPrefix(name, "[") && !strings.HasPrefix(name, "[^") && !strings.Contains(name, "]") &&
		(title == "" || strings.IndexByte(`"'(`, title[0]) >= 0)
}

// withoutBlockMarks drops the marks of quotations, headings and list items.
func withoutBlockMarks(line string) string {
	for {
		line = strings.TrimLeft(line, "> \t")
		mark, rest, _ := strings.Cut(line, " ")
		switch {
		case mark == "-", mark == "+", mark == "*", mark == "[x]", mark != "" && strings.Trim(mark, "#") == "":
			line = rest
		case strings.HasPrefix(line, "[ ] "):
			line = line[4:]
		default:
			return line
		}
	}
}

// inlineText drops emphasis, brackets, link targets and HTML tags from a line.
func inlineText(line string) string {
	var text strings.Builder
	// With no closing mark left, no opening one starts a search.
	lastParen, lastAngle := strings.LastIndexByte(line, ')'), strings.LastIndexByte(line, '>')
	isSpace := func(i int) bool { return i < 0 || i >= len(line) || line[i] <= ' ' }
	isWord := func(i int) bool {
		return !isSpace(i) && (line[i] >= 0x80 || isLetter(line[i]) || isDigit(line[i]))
	}
	for i := 0; i < len(line); i++ {
		switch c, rest := line[i], line[i+1:]; {
		case c == '\\' && !isSpace(i+1) && !isWord(i+1):
			i++
			text.WriteByte(line[i])
		case c == '`':
			code, _, closed := strings.Cut(rest, "`")
			text.WriteString(code)
			if i += len(code); closed {
				i++
			}
		case c == ']' && strings.HasPrefix(rest, "(") && i < lastParen:
			i += 1 + strings.IndexByte(rest, ')')
		case c == '<' && i < lastAngle && (isLetter(rest[0]) || rest[0] == '/' || rest[0] == '!'):
			tag := rest[:strings.IndexByte(rest, '>')]
			i += 1 + len(tag)
			if strings.ContainsAny(tag, ":@") && !strings.Contains(tag, " ") {
				text.WriteString(tag) // an address, which is shown
			} else {
				text.WriteByte(' ')
			}
		case c == '|', c == ']' && strings.HasPrefix(rest, "["):
			text.WriteByte(' ')
		case c == '[', c == ']', c == '!' && strings.HasPrefix(rest, "["):
		case c == '*' && (!isSpace(i-1) || !isSpace(i+1)):
		case c == '_' && (!isWord(i-1) || !isWord(i+1)):
		case c == '~' && strings.HasPrefix(rest, "~"):
			i++
		default:
			text.WriteByte(c)
		}
	}
	return strings.TrimSpace(text.String())
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
