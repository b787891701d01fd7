// Package hub fetches a model's files from the Hugging Face hub into the cache
// that Python's huggingface_hub keeps, so that either finds the other's:
//
//	models--OWNER--NAME/blobs/ETAG              a file's bytes
//	models--OWNER--NAME/snapshots/COMMIT/FILE   a link to its blob
//	models--OWNER--NAME/refs/main               the commit that main stood for
//	.locks/models--OWNER--NAME/ETAG.lock        held while the blob is written
//
// It honours HF_HOME, HF_HUB_CACHE, HF_ENDPOINT, HF_TOKEN, HF_HUB_OFFLINE and
// HF_HUB_DOWNLOAD_TIMEOUT. It makes no request for files that are cached.
package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/base/output"
)

// ErrOffline is in the error for a file that is not cached while HF_HUB_OFFLINE is set.
var ErrOffline = errors.New("HF_HUB_OFFLINE forbids a download")

// A Repo is one model at one commit.
type Repo struct {
	name, commit string
	sha256       map[string]string // by file, where it is known beforehand
	dir          string
}

// A Report hears of a download. Either function may be nil.
type Report struct {
	Notify   func(message string)
	Progress func(done, total int64)
}

func matches(pattern, s string) bool { return regexp.MustCompile("^" + pattern + "$").MatchString(s) }

func isCommit(s string) bool { return matches(`[0-9a-f]{40}`, s) }

// IsName reports whether name has the form OWNER/NAME.
func IsName(name string) bool {
	return matches(`\w[\w.-]*/\w[\w.-]*`, name) && !strings.Contains(name, "--") && !strings.Contains(name, "..")
}

// Open makes no request. An empty commit stands for main: as the cache knows it,
// or else as the hub does. A download must have the SHA-256 given for its file, if any.
func Open(name, commit string, sha256 map[string]string) (*Repo, error) {
	if !IsName(name) || commit != "" && !isCommit(commit) {
		return nil, fmt.Errorf("%q at %q is not OWNER/NAME at a commit of 40 hexadecimal digits", name, commit)
	}
	cache, err := cacheDir()
	if err != nil {
		return nil, fmt.Errorf("no folder for downloads: %w; set HF_HOME", err)
	}
	r := &Repo{name, commit, sha256, filepath.Join(cache, "models--"+strings.ReplaceAll(name, "/", "--"))}
	if commit == "" {
		if ref, _ := os.ReadFile(r.ref()); isCommit(strings.TrimSpace(string(ref))) {
			r.commit = strings.TrimSpace(string(ref))
		}
	}
	return r, nil
}

// cacheDir is the same on every system, as in Python.
func cacheDir() (string, error) {
	base := cmp.Or(os.Getenv("XDG_CACHE_HOME"), "~/.cache")
	dir := cmp.Or(os.Getenv("HF_HUB_CACHE"), os.Getenv("HUGGINGFACE_HUB_CACHE"), cmp.Or(os.Getenv("HF_HOME"), base+"/huggingface")+"/hub")
	if rest, ok := strings.CutPrefix(dir, "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	return dir, nil
}

// Dir returns the folder of the cache that holds all commits of the model.
func (r *Repo) Dir() string { return r.dir }

// Commit returns the commit, which is known once a Fetch has succeeded.
func (r *Repo) Commit() string { return r.commit }

// Path returns where Fetch has put a file.
func (r *Repo) Path(name string) string { return filepath.Join(r.dir, "snapshots", r.commit, name) }

func (r *Repo) ref() string { return filepath.Join(r.dir, "refs", "main") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Fetch downloads those of the files that are not cached. Each appears whole or not at all.
func (r *Repo) Fetch(ctx context.Context, report Report, names ...string) error {
	var (
		missing     []remoteFile
		done, total int64
	)
	for _, name := range names {
		if r.commit != "" && exists(r.Path(name)) {
			continue
		}
		if slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE"))) {
			return fmt.Errorf("%s of %s is not in the cache, and %w; unset it, or %s", name, r.name, ErrOffline, r.carry())
		}
		file, err := r.describe(ctx, name)
		if err == nil && r.commit == "" {
			r.commit = file.commit
			err = write(r.ref(), func(w io.Writer) error {
				_, err := io.WriteString(w, r.commit)
				return err
			})
		}
		if err != nil {
			return err
		}
		missing, total = append(missing, file), total+file.size
	}
	if len(missing) > 0 && report.Notify != nil {
		report.Notify(fmt.Sprintf("downloading %s (%s) from %s into %s", r.name, output.Size(total), endpointName(), filepath.Dir(r.dir)))
	}
	for _, file := range missing {
		progress := func(n int64) {
			if report.Progress != nil {
				report.Progress(min(done+n, total), total)
			}
		}
		if err := r.store(ctx, file, progress); err != nil {
			return err
		}
		progress(file.size)
		done += file.size
	}
	return nil
}

// carry is the advice for a machine that cannot download.
func (r *Repo) carry() string { return "copy the folder " + r.dir + " from a machine that has it" }

func write(path string, content func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return unwritable(err)
	}
	return atomicfile.Write(path, content)
}

func unwritable(err error) error {
	return fmt.Errorf("cannot write to the cache: %w; set HF_HOME to another folder", err)
}

// store brings a file's blob into the cache, and links to it.
func (r *Repo) store(ctx context.Context, file remoteFile, progress func(int64)) error {
	path, blob := r.Path(file.name), filepath.Join(r.dir, "blobs", file.etag)
	lock := flock.New(filepath.Join(filepath.Dir(r.dir), ".locks", filepath.Base(r.dir), file.etag+".lock"), flock.SetPermissions(0o664))
	if err := cmp.Or(os.MkdirAll(filepath.Dir(lock.Path()), 0o777), os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return unwritable(err)
	}
	// The lock only saves a second download, so a file system without locks does no harm.
	_, _ = lock.TryLockContext(ctx, 100*time.Millisecond)
	defer func() { _ = lock.Close() }()
	if exists(path) {
		return nil
	}
	if !exists(blob) {
		var failure error // kept apart from the failures to write
		err := write(blob, func(w io.Writer) error {
			sum := sha256.New()
			failure = r.download(ctx, file, io.MultiWriter(w, sum), progress)
			if failure == nil && file.sha256 != "" && hex.EncodeToString(sum.Sum(nil)) != file.sha256 {
				failure = fmt.Errorf("%s sent an altered %s of %s: its SHA-256 is not %s; nothing was kept, so try again, or check HF_ENDPOINT", endpointName(), file.name, r.name, file.sha256)
			}
			return failure
		})
		if err != nil {
			return cmp.Or(failure, err)
		}
	}
	_ = os.Remove(path) // a link whose blob was deleted
	target, err := filepath.Rel(filepath.Dir(path), blob)
	if err != nil || os.Symlink(target, path) != nil {
		return os.Rename(blob, path) // as Python does where there are no links
	}
	return nil
}
