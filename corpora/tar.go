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

	// files wait to be emitted, with held bytes in memory and the rest spilled.
	files   alloc.List[entry]
	links   map[int]string // the targets of the links among them
	held    int64
	spilled spool
}

func (s *scan) newTarReader(c *content) *tarReader {
	return &tarReader{s: s, c: c, r: tar.NewReader(unending{c.buffer}), links: map[int]string{}}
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
	if t.isProse(e.name, t.scratch) {
		e.text, e.err = t.s.decodeDeclared(e.id, t.scratch, "")
		return nil
	}
	data := bytes.Clone(t.scratch)
	e.open = openSection(bytes.NewReader(data), 0, e.size)
	return nil
}

// isProse says whether a member that starts so is one document of plain text.
func (t *tarReader) isProse(name string, head []byte) bool {
	return !t.s.Lines && !mayHoldRows(name) && t.s.kindOf(name, head) == plain
}

// tar emits an archive's files. Those to be classified come in their stored
// order, unless the archive starts as the shards of a table do.
func (s *scan) tar(c *content, named bool) error {
	t := s.newTarReader(c)
	defer t.spilled.close()
	if !s.Unlabelled {
		return t.sort(named)
	}
	e, target, err := t.next()
	for named && !s.Lines && err == nil && (isBesideShards(e.key) || mayHoldRows(e.name)) {
		if err := t.hold(&e, target); err != nil {
			return err
		}
		verdict := io.EOF // as for a shard with no rows
		if !isBesideShards(e.key) {
			verdict = s.tryShard(e)
		}
		if verdict == nil {
			return t.sort(named)
		}
		e, target, err = t.next()
		if !isEnd(verdict) {
			break
		}
	}
	return s.queued(func(q *queue) error {
		for _, held := range t.files.Take() {
			if err := q.add(held); err != nil {
				return err
			}
		}
		for ; err == nil; e, _, err = t.next() {
			if !named {
				e.key = c.key + "/" + e.key
			}
			if err := t.stream(q, e); err != nil {
				return err
			}
		}
		return ignoreEOF(err)
	})
}

// stream hands the present member to q, or if it is large emits it as it is read.
func (t *tarReader) stream(q *queue, e entry) error {
	switch {
	case e.err != nil:
	case e.size > smallMember:
		if err := q.shrink(0); err != nil {
			return err
		}
		return t.s.member(e, t.r)
	default:
		if err := t.load(&e); err != nil {
			return err
		}
	}
	return q.add(e)
}

// sort emits the files in the order of their paths, which is known only at
// the archive's end.
func (t *tarReader) sort(named bool) error {
	for {
		if err := t.s.lookAhead(t.c); err != nil {
			return err
		}
		e, target, err := t.next()
		if isEnd(err) {
			all := t.files.Take()
			resolveLinks(all, t.links)
			return t.s.sorted(t.c, all, named)
		}
		if err == nil {
			err = t.hold(&e, target)
		}
		if err != nil {
			return err
		}
	}
}

// hold keeps the present member, or a link to target, for later.
func (t *tarReader) hold(e *entry, target string) (err error) {
	room := heldInMemory >> t.c.depth
	if t.s.Unlabelled { // Its memory is not to grow with the input.
		room = min(room, smallMember)
	}
	switch {
	case target != "":
		t.links[t.files.Len()] = target
	case e.err != nil:
	case e.size <= smallMember && t.held+e.size <= room:
		t.held += e.size
		err = t.load(e)
	default:
		err = t.spill(e)
	}
	t.files.Add(*e)
	return err
}

// spill copies the present member to disk, unless its start shows that it will
// be refused.
func (t *tarReader) spill(e *entry) error {
	to := &t.spilled
	b := newBuffer(t.r)
	defer b.release()
	if head := b.peek(headSize); t.isProse(e.name, head) {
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
