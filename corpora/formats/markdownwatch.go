package formats

import (
	"context"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// A markdownWatch stops goldmark when a context ends. goldmark takes quadratic
// time over thousands of unmatched marks and has no way to stop, so the watch
// sits in the calls that its outer loops make, and unwinds it with a panic.
// It is both the parser's context and its first inline parser.
type markdownWatch struct {
	parser.Context
	ctx context.Context
}

type markdownStopped struct{ cause error }

func (w markdownWatch) check() {
	if err := w.ctx.Err(); err != nil {
		panic(markdownStopped{err})
	}
}

// catch must be deferred.
func (w markdownWatch) catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case markdownStopped:
		*err = p.cause
	default:
		panic(p)
	}
}

func (markdownWatch) Trigger() []byte { return []byte("*_`[]!<|~") }

func (w markdownWatch) Parse(ast.Node, text.Reader, parser.Context) ast.Node {
	w.check()
	return nil
}

func (w markdownWatch) OpenedBlocks() []parser.Block {
	w.check()
	return w.Context.OpenedBlocks()
}

func (w markdownWatch) AddReference(r parser.Reference) {
	w.check()
	w.Context.AddReference(r)
}

func (w markdownWatch) RemoveDelimiter(d *parser.Delimiter) {
	w.check()
	w.Context.RemoveDelimiter(d)
}

func (w markdownWatch) PushDelimiter(d *parser.Delimiter) {
	d.Processor = watchedDelimiter{d.Processor, w}
	w.Context.PushDelimiter(d)
}

type watchedDelimiter struct {
	parser.DelimiterProcessor
	watch markdownWatch
}

func (d watchedDelimiter) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	d.watch.check()
	return d.DelimiterProcessor.CanOpenCloser(opener, closer)
}
