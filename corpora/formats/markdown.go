package formats

import (
	"bytes"
	"io"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
)

// markdown adds what a browser shows of a CommonMark file, with GitHub's tables,
// task lists and strikethrough.
func (x *extraction) markdown(r io.Reader, charset string) error {
	decoded, err := x.decodeAll(r, charset)
	if err != nil {
		return err
	}
	source := []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(decoded))
	// "Unsafe" passes the file's own HTML on, whose text is wanted too.
	md := goldmark.New(goldmark.WithExtensions(gfm.Table, gfm.TaskList, gfm.Strikethrough),
		goldmark.WithRendererOptions(html.WithUnsafe(), html.WithHardWraps()))
	tree := md.Parser().Parse(text.NewReader(source))
	dropMentionedTags(tree, source)
	var page bytes.Buffer
	if err := md.Renderer().Render(&page, source, tree); err != nil {
		return err
	}
	return x.html(&page)
}

// dropMentionedTags keeps "the <script> tag" in a sentence from hiding all that
// follows, as GitHub does.
func dropMentionedTags(tree ast.Node, source []byte) {
	_ = ast.Walk(tree, func(n ast.Node, _ bool) (ast.WalkStatus, error) {
		if tag, ok := n.(*ast.RawHTML); ok && tag.Segments.Len() > 0 {
			name := localName(nil, source[tag.Segments.At(0).Start:])
			if isNeverShown(string(name)) {
				tag.Segments.Clear()
			}
		}
		return ast.WalkContinue, nil
	})
}
