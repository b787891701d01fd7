package source

import (
	"archive/tar"
	"errors"
	"io"
	"path"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/doccls/doccls/internal/base/alloc"
)

// smallMember is the size up to which a member is read in one piece.
const smallMember = 8 << 20

// HeldInMemory is how much of a tar archive is kept in memory while it waits to
// be sorted. The rest goes to a temporary file. Tests lower it.
var HeldInMemory int64 = 256 << 20

// A tarReader steps through the files of a tar archive.
type tarReader struct {
	archive *File
	r       *tar.Reader
	total   int64 // of the sizes that the headers have claimed
	scratch []byte
}

func (f *File) newTarReader() *tarReader {
	return &tarReader{archive: f, r: tar.NewReader(unending{f.Buffer})}
}

// unending takes the end of its input for a fault. A whole archive closes with
// two blocks of zeros, but archive/tar is content with an end before any header.
type unending struct{ io.Reader }

func (u unending) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	switch {
	case !IsEnd(err):
		return n, err
	case n > 0:
		return n, nil
	}
	return 0, io.ErrUnexpectedEOF
}

// EachStored visits the files of a tar archive in their stored order, in constant memory.
func (f *File) EachStored(visit func(Entry) error) error {
	if f.depth >= f.opener.MaxDepth {
		return f.opener.errTooDeep()
	}
	t := f.newTarReader()
	return t.each(func(e Entry, _ string) error {
		if e.size > smallMember {
			e.Fleeting, e.open = true, func() (io.Reader, error) { return t.r, nil }
		} else if err := t.load(&e); err != nil {
			return err
		}
		return visit(e)
	})
}

// all keeps the archive's files, since their order is known only at its end. A
// link gets the content of the file that it names.
func (t *tarReader) all() ([]Entry, error) {
	var (
		kept    alloc.List[Entry]
		links   = map[int]string{}
		spilled = t.archive.newSpool()
		room    = HeldInMemory >> t.archive.depth
	)
	err := t.each(func(e Entry, target string) (err error) {
		switch {
		case target != "":
			links[kept.Len()] = target
		case e.size <= min(smallMember, room):
			room -= e.size
			err = t.load(&e)
		default:
			var stored *io.SectionReader
			stored, err = spilled.add(t)
			e.open = openSection(stored, 0, e.size)
		}
		if kept.Add(e); err != nil {
			return err
		}
		return t.archive.lookAhead()
	})
	files := kept.Take()
	byKey := map[string]int{}
	for i := 0; len(links) > 0 && i < len(files); i++ {
		if links[i] == "" {
			byKey[files[i].Key] = i
		}
	}
	for i, target := range links {
		if j, ok := byKey[target]; ok {
			files[i].size, files[i].open, files[i].Err = files[j].size, files[j].open, files[j].Err
		}
	}
	return files, err
}

// each visits the files and links, and then sees the archive's checksum. A link
// has an error, and its target's key.
func (t *tarReader) each(visit func(e Entry, target string) error) error {
	f := t.archive
	for {
		h, err := t.r.Next()
		if IsEnd(err) {
			_, err := io.Copy(io.Discard, f)
			return err
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return t.fault(err)
		}
		// A header tells what is coming, so a refusal need not unpack it first.
		if t.total += h.Size; !f.budget.piped || f.budget.fixed > 0 {
			if err := f.budget.check(t.total); err != nil {
				return err
			}
		}
		e, ok := f.member(f.memberName(h.Name, f.opener.Encoding, charmap.Windows1252), h.Size)
		link, target := f.memberName(h.Linkname, f.opener.Encoding, charmap.Windows1252), ""
		switch {
		case isTableLog(h.Name):
			return errVersioned
		case !ok, h.Typeflag == tar.TypeDir, h.Typeflag == tar.TypeXGlobalHeader:
			continue
		case h.Typeflag == tar.TypeLink:
			e.Err, target = errLink, memberPath(link)
		case h.Typeflag == tar.TypeSymlink:
			if linksBack(e.Key, link) {
				continue
			}
			e.Err, target = errLink, memberPath(path.Join(path.Dir(e.Key), link))
		case !h.FileInfo().Mode().IsRegular():
			e.Err = errIrregular
		}
		if err := visit(e, target); err != nil {
			return err
		}
	}
}

// Read reads the present member.
func (t *tarReader) Read(p []byte) (int, error) {
	n, err := t.r.Read(p)
	if err != nil && !IsEnd(err) {
		err = t.fault(err)
	}
	return n, err
}

// fault words an error of the tar format, unless a layer below was the cause.
func (t *tarReader) fault(err error) error {
	if below := t.archive.Failure(); below != nil {
		return below
	}
	return Damaged(err)
}

// load reads the present member into memory.
func (t *tarReader) load(e *Entry) error {
	if e.Err != nil {
		return nil
	}
	t.scratch = alloc.Resize(t.scratch, int(e.size))
	_, err := io.ReadFull(t, t.scratch)
	held := string(t.scratch)
	e.held, e.open = held, func() (io.Reader, error) { return strings.NewReader(held), nil }
	return err
}
