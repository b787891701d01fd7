package formats

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdown adds what a browser shows of a CommonMark file.
func (x *extraction) markdown(r io.Reader, charset string) error {
	decoded, err := x.decodeAll(r, charset)
	if err != nil {
		return err
	}
	source := []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(decoded))
	ctx, cancel := context.WithTimeout(x.set.life, x.set.timeout)
	defer cancel()
	var page bytes.Buffer
	done := make(chan error, 1)
	go func() { done <- convertMarkdown(ctx, source, &page) }()
	select {
	case err = <-done:
	case <-ctx.Done(): // The conversion ends at its next mark, which is not waited for.
		err = ctx.Err()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return tooSlow("reading the Markdown", x.set.timeout)
	} else if err != nil {
		return err
	}
	return x.html(&page)
}

func convertMarkdown(ctx context.Context, source []byte, page io.Writer) (err error) {
	watch := markdownWatch{parser.NewContext(), ctx}
	defer watch.catch(&err)
	// "Unsafe" passes the file's own HTML on, whose text is wanted too.
	md := goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe(), html.WithHardWraps()),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(watch, -1), util.Prioritized(githubMarks{}, 0))))
	return md.Convert(source, page, parser.WithContext(watch))
}

// githubMarks drops the marks of GitHub's tables, task lists and strikethrough.
// Like GitHub, it keeps "the <script> tag" in a sentence from hiding all that
// follows. goldmark's own extensions would slow the start of every command.
type githubMarks struct{}

func (githubMarks) Trigger() []byte { return []byte("|~[<") }

func (githubMarks) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	isTask := !parent.HasChildren() && parent.Parent().Kind() == ast.KindListItem &&
		(startsFold(line, "[x] ") || starts(line, "[ ] "))
	length, shown := 0, ""
	switch {
	case line[0] == '|' && len(bytes.TrimLeft(line, "|-: \n")) == 0:
		length = len(bytes.TrimRight(line, "\n"))
	case line[0] == '|':
		length, shown = 1, " "
	case starts(line, "~~"):
		length = 2
	case isTask:
		length = 3
	case line[0] == '<' && isNeverShown(string(localName(nil, line[:min(len(line), 16)]))):
		length, shown = 1, "<"
	default:
		return nil
	}
	block.Advance(length)
	return ast.NewString([]byte(shown))
}
