package corpora

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"path"

	"golang.org/x/text/encoding/charmap"

	"github.com/doccls/doccls/internal/base/alloc"
)

// smallMember is the size up to which a member is read in one piece.
const smallMember = 8 << 20

// heldInMemory is how much of an archive is kept in memory while it waits to
// be sorted. The rest goes to a temporary file.
var heldInMemory int64 = 256 << 20

// A tarReader steps through the files of a tar archive.
type tarReader struct {
	s       *scan
	c       *content
	r       *tar.Reader
	total   int64 // of the sizes that the headers have claimed
	scratch []byte
}

func (s *scan) newTarReader(c *content) *tarReader {
	return &tarReader{s: s, c: c, r: tar.NewReader(unending{c.buffer})}
}

// unending takes the end of its input for a fault. A whole archive closes with
// two blocks of zeros, but archive/tar is content with an end before any header.
type unending struct{ io.Reader }

func (u unending) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	switch {
	case !isEnd(err):
		return n, err
	case n > 0:
		return n, nil
	}
	return 0, io.ErrUnexpectedEOF
}

// next returns the next file or link, or io.EOF once the archive's checksum
// has been seen. A link has an error, and its target's path if that is known.
func (t *tarReader) next() (e entry, target string, err error) {
	for {
		h, err := t.r.Next()
		if isEnd(err) {
			if _, err := io.Copy(io.Discard, t.c.buffer); err != nil {
				return entry{}, "", err
			}
			return entry{}, "", io.EOF
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return entry{}, "", t.fault(err)
		}
		// A header tells what is coming, so a refusal need not unpack it first.
		t.total += h.Size
		if !t.c.budget.piped || t.c.budget.fixed > 0 {
			if err := t.c.budget.check(t.total); err != nil {
				return entry{}, "", err
			}
		}
		h.Name, h.Linkname = t.name(h.Name), t.name(h.Linkname)
		e, ok := t.c.inside(h.Name, h.Size)
		switch {
		case !ok, h.Typeflag == tar.TypeDir, h.Typeflag == tar.TypeXGlobalHeader:
			continue
		case h.Typeflag == tar.TypeLink:
			e.err, target = errLink, memberPath(h.Linkname)
		case h.Typeflag == tar.TypeSymlink:
			if linksBack(e.key, h.Linkname) {
				continue
			}
			e.err, target = errLink, memberPath(path.Join(path.Dir(e.key), h.Linkname))
		case !h.FileInfo().Mode().IsRegular():
			e.err = errIrregular
		}
		return e, target, nil
	}
}

func (t *tarReader) name(stored string) string {
	return t.s.storedName(t.c.id, stored, t.s.override, charmap.Windows1252)
}

// fault words an error of the tar format, unless a layer below was the cause.
func (t *tarReader) fault(err error) error {
	if below := t.c.failure(); below != nil {
		return below
	}
	return damaged(err)
}

// load reads the present member into memory. Plain text, by far the most
// common, is decoded at once; anything else is left for a queue to open.
func (t *tarReader) load(e *entry) error {
	t.scratch = alloc.Resize(t.scratch, int(e.size))
	if _, err := io.ReadFull(t.r, t.scratch); err != nil {
		return t.fault(err)
	}
	if !t.s.Lines && t.s.kindOf(e.name, t.scratch) == plain {
		e.text, e.err = t.s.decodeDeclared(e.id, t.scratch, "")
		return nil
	}
	data := bytes.Clone(t.scratch)
	e.open = openSection(bytes.NewReader(data), 0, e.size)
	return nil
}

// streamTar emits the files in their stored order.
func (s *scan) streamTar(c *content, named bool) error {
	t := s.newTarReader(c)
	return s.queued(func(q *queue) error {
		for {
			e, _, err := t.next()
			if err != nil {
				return ignoreEOF(err)
			}
			if !named {
				e.key = c.key + "/" + e.key
			}
			if e.err == nil && e.size > smallMember {
				err = q.shrink(0)
				if err == nil {
					err = s.member(e, t.r)
				}
			} else {
				if e.err == nil {
					err = t.load(&e)
				}
				if err == nil {
					err = q.add(e)
				}
			}
			if err != nil {
				return err
			}
		}
	})
}

// sortTar emits the files in the order of their paths, which is known only at
// the archive's end.
func (s *scan) sortTar(c *content, named bool) error {
	t := s.newTarReader(c)
	var (
		files alloc.List[entry]
		links = map[int]string{}
		held  int64
		spill spool
	)
	defer spill.close()
	for {
		if err := s.lookAhead(c); err != nil {
			return err
		}
		e, target, err := t.next()
		switch {
		case isEnd(err):
			all := files.Take()
			resolveLinks(all, links)
			return s.sorted(c, all, named)
		case err != nil:
			return err
		case target != "":
			links[files.Len()] = target
		case e.err != nil:
		case e.size <= smallMember && held+e.size <= heldInMemory>>c.depth:
			held += e.size
			err = t.load(&e)
		default:
			err = t.spill(&e, &spill)
		}
		if err != nil {
			return err
		}
		files.Add(e)
	}
}

// spill copies the present member to disk, unless its start shows that it will
// be refused.
func (t *tarReader) spill(e *entry, to *spool) error {
	b := newBuffer(t.r)
	defer b.release()
	if head := b.peek(headSize); !t.s.Lines && t.s.kindOf(e.name, head) == plain {
		e.err = notText(head, t.s.override)
		if e.err == nil && e.size > t.s.MaxText {
			e.err = t.s.errTooLong()
		}
		if e.err != nil {
			return nil
		}
	}
	start := to.size
	if err := to.add(b); err != nil {
		if b.failure() != nil {
			return t.fault(err)
		}
		return err
	}
	e.open = openSection(to.file, start, e.size)
	return nil
}

// resolveLinks gives each link the content of the file that it names.
func resolveLinks(files []entry, links map[int]string) {
	if len(links) == 0 {
		return
	}
	byPath := make(map[string]int, len(files))
	for i, e := range files {
		if _, isLink := links[i]; !isLink {
			byPath[e.key] = i
		}
	}
	for i, target := range links {
		if j, ok := byPath[target]; ok {
			link, file := &files[i], files[j]
			link.size, link.open, link.text, link.err = file.size, file.open, file.text, file.err
		}
	}
}
