package corpora

import (
	"errors"
	"fmt"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/corpora/internal/table"
)

// A member is a file of a folder or an archive, with what is known of it so far.
type member struct {
	source.Entry
	// mayBeShard lets it give its rows, if it is a table with the text column.
	mayBeShard bool
	// loose says that it is of no use otherwise, since it lies in no class folder.
	loose bool

	isShard, many bool
	doc           Document // or Err, once it has been examined and is not many
}

// examine reads a member that is one document, on any goroutine. One that holds
// many is returned open.
func (m *member) examine(p *pass, warn source.Warn) (file, bool) {
	cause := errNoTable
	if m.mayBeShard && !m.isShard && table.MayBeShard(m.Name) {
		if cause = nil; !m.Fleeting {
			cause = tryShard(p, m.Entry)
		}
		m.isShard = cause == nil
	}
	if m.loose && !m.isShard {
		if m.Err = cause; errors.Is(cause, errNoTable) {
			m.Err = errors.New("not in a class folder")
		}
	}
	f, err := openFile(p, m.Entry, warn)
	if err == nil && (m.isShard || f.holdsMany()) {
		return f, true
	} else if err == nil {
		defer f.Close()
		m.doc, err = f.one()
	}
	m.Err = err
	return file{}, false
}

// read examines a member and emits its documents. Only a fault in a shard of
// labelled data ends the stream.
func (m *member) read(p *pass) error {
	f, many := m.examine(p, p.warn)
	if !many {
		return m.emit(p)
	}
	defer f.Close()
	if !m.isShard {
		return p.skip(m.ID, f.many())
	}
	err := f.rows(p.tables, p.emit)
	if err == nil || p.Unlabelled {
		return p.skip(m.ID, err)
	}
	return fmt.Errorf("%s: %w", m.Key, err)
}

func (m *member) emit(p *pass) error { return emitFile(p, m.Entry, m.Name, m.doc, m.Err) }

// tryShard returns why a file is not a table with the text column, or nil. It
// reads as far as the first row.
func tryShard(p *pass, e source.Entry) error {
	f, err := openFile(p, e, func(string, error) {})
	if err != nil {
		return err
	}
	defer f.Close()
	var verdict error
	err = f.rows(p.tables.Trial(), func(_ Document, cause error) error {
		// A bad row is forgiven in a file whose name says that it has rows.
		if _, missing := errors.AsType[table.MissingColumn](cause); missing || !source.IsBadRow(cause) || source.Extension(f.Name) == ".json" {
			verdict = cause
		}
		return errStopped
	})
	if errors.Is(err, errStopped) {
		return verdict
	}
	return err
}
