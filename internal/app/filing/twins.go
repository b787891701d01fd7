package filing

import (
	"context"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/doccls/doccls/internal/document/archive"
	"github.com/doccls/doccls/internal/document/journal"
)

// Twins know where else the bytes of an inbox's files are. They come from a look
// at the archive as it is, so they hold whatever the user has moved or renamed,
// and nothing is kept from one sort to the next.
type twins struct {
	digests map[string]journal.Digest // by path, of the inbox's files that may have a twin
	places  map[journal.Digest][]place
}

// A place is a file of the archive, or one that a plan will put there.
type place struct {
	path     string
	modified int64
	planned  bool
}

// A sample tells most files apart without reading them whole.
type sample struct {
	size   int64
	middle uint32
}

func sampleOf(path string, size int64) (s sample, ok bool) {
	file, err := os.Open(path)
	if err != nil {
		return s, false
	}
	defer file.Close() //nolint:errcheck // It was only read.
	var block [4096]byte
	n, _ := file.ReadAt(block[:], max(0, size-int64(len(block)))/2)
	return sample{size, crc32.ChecksumIEEE(block[:n])}, n > 0
}

// findTwins looks in the archive for the bytes of these files of the inbox. It
// opens only files of the same size, and hashes only those with the same sample.
// What cannot be read is no twin.
func (in *Inbox) findTwins(ctx context.Context, names []string) (twins, error) {
	t := twins{make(map[string]journal.Digest), make(map[journal.Digest][]place)}
	sizes, wanted := make(map[int64]bool), make(map[sample][]string)
	for _, name := range names {
		info, err := journal.RegularFile(in.Path(name))
		if err != nil || ctx.Err() != nil {
			continue
		}
		if s, ok := sampleOf(in.Path(name), info.Size()); ok {
			sizes[s.size], wanted[s] = true, append(wanted[s], in.Path(name))
		}
	}
	if len(wanted) == 0 {
		return t, ctx.Err()
	}
	met := make(map[sample]bool)
	err := in.walkArchive(ctx, func(path string, info fs.FileInfo) {
		if !sizes[info.Size()] {
			return
		}
		s, ok := sampleOf(path, info.Size())
		if !ok || wanted[s] == nil {
			return
		}
		if f, err := journal.FingerprintOf(path); err == nil {
			met[s], t.places[f.Digest] = true, append(t.places[f.Digest], place{path: path, modified: f.Modified})
		}
	})
	for _, places := range t.places {
		slices.SortFunc(places, func(a, b place) int { return strings.Compare(a.path, b.path) })
	}
	for s, paths := range wanted {
		if len(paths) == 1 && !met[s] {
			continue
		}
		for _, path := range paths {
			if err := ctx.Err(); err != nil {
				return t, err
			}
			if f, err := journal.FingerprintOf(path); err == nil {
				t.digests[path] = f.Digest
			}
		}
	}
	return t, err
}

// of returns the places that hold the bytes of the inbox's file at path.
func (t twins) of(path string) []place {
	if d, ok := t.digests[path]; ok {
		return t.places[d]
	}
	return nil
}

// plan notes that a file is to get a place, unless its bytes have one.
func (t twins) plan(from, to string) {
	if d, ok := t.digests[from]; ok && t.places[d] == nil {
		t.places[d] = []place{{path: to, planned: true}}
	}
}

var nameNumber = regexp.MustCompile(`^.* \((\d+)\)`)

// isCopyOf reports whether a twin came from this very file. A copy gets the
// file's time and its name, perhaps numbered, and whoever moves or renames it
// leaves one of the two.
func (p place) isCopyOf(original fs.FileInfo) bool {
	name, n := filepath.Base(p.path), 1
	if match := nameNumber.FindStringSubmatch(name); match != nil {
		n, _ = strconv.Atoi(match[1])
	}
	return !p.planned && (p.modified == journal.StampOf(original).Modified || name == original.Name() || name == numbered(original.Name(), n))
}

// walkArchive visits the files that have been filed or wait for review. It leaves
// out inboxes, hidden folders and a file server's bins.
func (in *Inbox) walkArchive(ctx context.Context, visit func(path string, info fs.FileInfo)) error {
	listed, err := archive.ReadUnfiled(in.target)
	if err != nil {
		return err
	}
	inbox, review := placeIn(in.target, in.dir), ""
	if in.review != "" {
		review = placeIn(in.target, in.review)
		eachEntry(ctx, in.review, func(e fs.DirEntry) { visitFile(in.review, e, visit) })
	}
	var walk func(dir, prefix string)
	walk = func(dir, prefix string) {
		eachEntry(ctx, dir, func(e fs.DirEntry) {
			name := prefix + e.Name()
			switch {
			case !e.IsDir() && (prefix != "" || inbox != "."):
				visitFile(dir, e, visit)
			case e.IsDir() && !isHidden(e.Name()) && name != inbox && name != review && !slices.Contains(listed, name):
				walk(filepath.Join(dir, e.Name()), name+"/")
			}
		})
	}
	walk(in.target, "")
	return ctx.Err()
}

func visitFile(dir string, e fs.DirEntry, visit func(path string, info fs.FileInfo)) {
	if !e.Type().IsRegular() || isHidden(e.Name()) {
		return
	}
	if info, err := e.Info(); err == nil {
		visit(filepath.Join(dir, e.Name()), info)
	}
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"@eaDir", "#recycle", "#snapshot", "$RECYCLE.BIN"}, name)
}

// eachEntry lists a folder of any size in constant memory, as far as it can be read.
func eachEntry(ctx context.Context, dir string, visit func(fs.DirEntry)) {
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	defer folder.Close() //nolint:errcheck // It was only read.
	for err == nil && ctx.Err() == nil {
		var entries []fs.DirEntry
		entries, err = folder.ReadDir(64)
		for _, e := range entries {
			visit(e)
		}
	}
}
