package formats

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

const (
	// textVersion is part of every key. Raise it when any reader, or pdfium,
	// starts to give other text for the same file.
	textVersion = 4
	// cacheLife is how long an entry stays without being used.
	cacheLife = 30 * 24 * time.Hour
	// entryHeader is the length of an entry's checksum and unpacked size.
	entryHeader = 4 + 8
)

// A cache keeps extracted text, one file an entry. An entry that is missing,
// damaged or cannot be written is extracted again, so nothing here fails.
type cache struct {
	dir      string
	readOnly bool
	expired  sync.Once
}

// An entry is the result of reading one file. It records the unpacked size so
// that the limits refuse the same files with and without the cache.
type entry struct {
	unpacked int64
	text     []byte
}

// cached adds the text that extract added for the same content and method
// before, or else runs it.
func (x *extraction) cached(method string, file spooledFile, extract func() error) error {
	c := &x.set.cache
	if c.dir == "" {
		return extract()
	}
	dir := filepath.Join(c.dir, "text")
	c.expired.Do(func() { expire(dir) })
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%d %q ", textVersion, method)
	if _, err := io.Copy(hash, file.fromStart()); err != nil {
		return err
	}
	path := filepath.Join(dir, hex.EncodeToString(hash.Sum(nil)))
	if e, ok := c.get(path); ok {
		x.text.add(e.text)
		return x.unpack(e.unpacked)
	}
	start, unpacked, nested, decoded, fields := len(x.text.bytes), x.unpacked, x.nested, x.decoded, len(x.fields)
	if err := extract(); err != nil {
		return err
	}
	// Nested files and decoded text depend on options that the key leaves out, and an entry has no fields.
	if !c.readOnly && !x.text.full && x.nested == nested && x.decoded == decoded && len(x.fields) == fields {
		c.put(path, entry{x.unpacked - unpacked, x.text.bytes[start:]})
	}
	return nil
}

func (c *cache) get(path string) (entry, bool) {
	b, err := os.ReadFile(path)
	if err != nil || len(b) < entryHeader || binary.LittleEndian.Uint32(b) != crc32.ChecksumIEEE(b[4:]) {
		return entry{}, false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now())
	return entry{int64(binary.LittleEndian.Uint64(b[4:])), b[entryHeader:]}, true
}

func (c *cache) put(path string, e entry) {
	b := binary.LittleEndian.AppendUint64(make([]byte, 4, entryHeader+len(e.text)), uint64(e.unpacked))
	b = append(b, e.text...)
	binary.LittleEndian.PutUint32(b, crc32.ChecksumIEEE(b[4:]))
	// A new file has this mode, whatever was there. The checksum catches one that is half written.
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	_ = os.Remove(path)
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_, _ = file.Write(b)
		_ = file.Close()
	}
}

// expire removes the entries that have gone unused, at most once a day. The
// folder is the user's choice, so it touches only names that are keys.
func expire(dir string) {
	stamp := filepath.Join(dir, ".expired")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < 24*time.Hour {
		return
	}
	_ = os.WriteFile(stamp, []byte("\n"), 0o600)
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if len(e.Name()) != 2*sha256.Size || strings.Trim(e.Name(), "0123456789abcdef") != "" {
			continue
		}
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > cacheLife {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
