package encoder

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/doccls/doccls/internal/encoder/hub"
)

const tinyName, tinyCommit = "owner/tiny", "0123456789abcdef0123456789abcdef01234567"

// A mockHub describes and redirects as the real one does: the weights to a store
// on another host, and the other files to another path of its own.
type mockHub struct {
	*httptest.Server
	cache               string
	requests, downloads atomic.Int32
	// sendWeights, if set, takes the place of the store's answer.
	sendWeights atomic.Pointer[http.HandlerFunc]
}

func newHub(t *testing.T, f files) *mockHub {
	home := t.TempDir()
	h := &mockHub{cache: filepath.Join(home, "hub")}
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if h.downloads.Add(1); r.Header.Get("Authorization") != "" {
			t.Error("the token went to another host")
		}
		if send := h.sendWeights.Load(); send != nil {
			(*send)(w, r)
		} else {
			_, _ = io.WriteString(w, f[weightsFile])
		}
	}))
	mux := http.NewServeMux()
	mux.HandleFunc("/{owner}/{name}/resolve/{revision}/{file...}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("file")
		content, ok := f[name]
		if !ok || r.PathValue("name") == "unknown" {
			http.NotFound(w, r)
			return
		}
		if r.PathValue("revision") == "main" {
			w.Header().Set("X-Repo-Commit", tinyCommit)
		} else {
			w.Header().Set("X-Repo-Commit", r.PathValue("revision"))
		}
		if name == weightsFile {
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
			w.Header().Set("X-Linked-Size", strconv.Itoa(len(content)))
			http.Redirect(w, r, store.URL, http.StatusFound)
		} else {
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))))
			http.Redirect(w, r, "/small?file="+name, http.StatusTemporaryRedirect)
		}
	})
	mux.HandleFunc("/small", func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, f[r.FormValue("file")]) })
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if h.requests.Add(1); r.Header.Get("Authorization") != "Bearer secret" {
			w.WriteHeader(http.StatusUnauthorized)
		} else {
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(store.Close)
	t.Cleanup(h.Close)
	for name, value := range map[string]string{"HF_HOME": home, "HF_ENDPOINT": h.URL + "/", "HF_TOKEN": "secret", "HF_HUB_CACHE": "", "HUGGINGFACE_HUB_CACHE": "", "HF_HUB_OFFLINE": ""} {
		t.Setenv(name, value)
	}
	return h
}

func tryOpen(t *testing.T, want Identity) error {
	_, err := Open(t.Context(), want, Options{})
	return err
}

func TestADownloadIsAnnouncedAndFillsTheStandardCache(t *testing.T) {
	f := tinyFiles(t)
	h, size := newHub(t, f), int64(len(f[tokenizerFile])+len(f[weightsFile]))
	var (
		messages []string
		last     int64
	)
	opts := Options{
		Notify: func(message string) { messages = append(messages, message) },
		Progress: func(done, total int64) {
			if done < last || total != size || len(messages) == 0 {
				t.Errorf("%d of %d after %d", done, total, last)
			}
			last = done
		},
	}
	want := Identity{tinyName, tinyCommit, mustOpen(t, Identity{Name: f.folder(t)}).Identity().Checksum}
	for _, id := range []Identity{{Name: tinyName}, {Name: tinyName}, want} {
		e, err := Open(t.Context(), id, opts)
		if err != nil || e.Identity() != want {
			t.Fatalf("got %v, want %+v", err, want)
		}
		_ = e.bert.words.file.Close()
		h.Close() // The cache now has it all.
	}
	if says := fmt.Sprintf("%s (%.1f kB)", tinyName, float64(size)/1000); len(messages) != 1 || !strings.Contains(messages[0], says) || last != size {
		t.Errorf("got %q and %d bytes, want %s", messages, last, says)
	}
	for path, want := range map[string]string{
		"refs/main": tinyCommit,
		"snapshots/" + tinyCommit + "/" + poolingFile:                  f[poolingFile],
		fmt.Sprintf("blobs/%x", sha256.Sum256([]byte(f[weightsFile]))): f[weightsFile],
	} {
		if got, err := os.ReadFile(filepath.Join(h.cache, "models--owner--tiny", path)); string(got) != want {
			t.Errorf("%s is wrong: %v", path, err)
		}
	}
}

func TestAFailedDownloadLeavesNothingBroken(t *testing.T) {
	f := tinyFiles(t)
	whole := f[weightsFile]
	half := func(w http.ResponseWriter) {
		_, _ = io.WriteString(w, whole[:len(whole)/2])
		_ = http.NewResponseController(w).Flush()
	}
	for _, c := range []struct {
		name, says, timeout string
		send                http.HandlerFunc
	}{
		{"broken off", "was cut", "", func(w http.ResponseWriter, _ *http.Request) { half(w); panic(http.ErrAbortHandler) }},
		{"ended early", "was cut", "", func(w http.ResponseWriter, _ *http.Request) { half(w) }},
		{"stalled", "nothing came", "0.5", func(w http.ResponseWriter, r *http.Request) { half(w); <-r.Context().Done() }},
		{"too long", "longer", "", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, whole+whole) }},
		{"altered", "altered", "", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, whole[1:]+"x") }},
		{"failing", "503", "", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := newHub(t, f)
			h.sendWeights.Store(&c.send)
			t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", c.timeout)
			wantError(t, tryOpen(t, Identity{Name: tinyName}), c.says, "try again")
			blobs, err := fs.Glob(os.DirFS(h.cache), "*/blobs/*")
			if len(blobs) > len(f)-1 {
				t.Errorf("left %q: %v", blobs, err)
			}
			h.sendWeights.Store(nil)
			t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "")
			mustOpen(t, Identity{Name: tinyName})
		})
	}
}

func TestADownloadEndsWithItsContext(t *testing.T) {
	h := newHub(t, tinyFiles(t))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	h.sendWeights.Store(new(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })))
	if _, err := Open(ctx, Identity{Name: tinyName}, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOpeningsAtOnceShareOneDownload(t *testing.T) {
	h := newHub(t, tinyFiles(t))
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			if e, err := Open(t.Context(), Identity{Name: tinyName}, Options{}); err != nil {
				t.Error(err)
			} else {
				_ = e.bert.words.file.Close()
			}
		})
	}
	wg.Wait()
	mustOpen(t, Identity{Name: tinyName, Revision: strings.Repeat("a", 40)}) // It has the same blobs.
	if n := h.downloads.Load(); n != 1 {
		t.Errorf("the weights were downloaded %d times", n)
	}
}

func TestAlteredWeightsInTheCacheAreRefused(t *testing.T) {
	f := tinyFiles(t)
	dir := filepath.Join(newHub(t, f).cache, "models--owner--tiny")
	want := mustOpen(t, Identity{Name: tinyName}).Identity()
	write(t, filepath.Join(dir, "snapshots", tinyCommit, weightsFile), "x"+f[weightsFile][1:])
	wantError(t, tryOpen(t, want), "altered", "delete "+dir)
	wantError(t, tryOpen(t, Identity{Name: tinyName}), "header is damaged", "delete "+dir)
}

func TestAShortNameTakesOnlyItsOwnFiles(t *testing.T) {
	f := tinyFiles(t)
	h, english := newHub(t, f), pins()[0]
	t.Chdir(t.TempDir())
	for name, content := range f {
		write(t, filepath.Join("english", name), content)
	}
	mustOpen(t, Identity{Name: "./english"})
	wantError(t, tryOpen(t, Identity{Name: "english"}), "sent an altered", english.sha256[configFile])
	for name, content := range f {
		write(t, filepath.Join(h.cache, "models--sentence-transformers--all-MiniLM-L6-v2", "snapshots", english.revision, name), content)
	}
	wantError(t, tryOpen(t, Identity{Name: "english"}), "altered", english.checksum)
	wantError(t, tryOpen(t, Identity{Name: english.repo}), "altered", english.checksum)
}

func TestAnUnsupportedModelIsRefusedBeforeItsWeightsAreDownloaded(t *testing.T) {
	h := newHub(t, tinyFiles(t).with(configFile, `"bert"`, `"mpnet"`))
	if wantError(t, tryOpen(t, Identity{Name: tinyName}), `"mpnet"`); h.downloads.Load() != 0 {
		t.Error("the weights were downloaded")
	}
}

func TestAModelThatCannotBeHadSaysWhatToDo(t *testing.T) {
	h := newHub(t, tinyFiles(t))
	for _, name := range []string{"englsh", "", "./tiny", "a/b/c", "../tiny"} {
		wantError(t, tryOpen(t, Identity{Name: name}), "no such folder", "english, multilingual")
	}
	wantError(t, tryOpen(t, Identity{Name: "models/mine", Checksum: "1-00"}), "no such folder", "put the encoder's folder back")
	wantError(t, tryOpen(t, Identity{Name: "testdata/digests.py"}), "it is a file")
	wantError(t, tryOpen(t, Identity{Name: tinyName, Revision: "../main"}), "commit")
	t.Setenv("HF_HUB_OFFLINE", "true")
	err := tryOpen(t, Identity{Name: "english"})
	if wantError(t, err, "HF_HUB_OFFLINE", "copy the folder "+h.cache); !errors.Is(err, hub.ErrOffline) || h.requests.Load() != 0 {
		t.Errorf("got %v after %d requests", err, h.requests.Load())
	}
	t.Setenv("HF_HUB_OFFLINE", "0")
	wantError(t, tryOpen(t, Identity{Name: "owner/unknown"}), "no such folder", "owner/unknown", "404", "check that this is the name")
	t.Setenv("HF_TOKEN", "")
	wantError(t, tryOpen(t, Identity{Name: tinyName}), "401", "HF_TOKEN")
	h.Close()
	other := t.TempDir()
	t.Setenv("HF_HUB_CACHE", other)
	wantError(t, tryOpen(t, Identity{Name: "english"}), "cannot reach", "check the network", "copy the folder "+other)
	if _, err := os.Stat(h.cache); err == nil {
		t.Error("the cache was written to")
	}
}
