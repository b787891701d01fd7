package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/doccls/doccls/internal/base/output"
)

// A remoteFile is what the hub says of a file.
type remoteFile struct {
	name, commit string
	etag         string // the name of its blob
	sha256       string // or ""
	size         int64  // or 0
}

func endpoint() string {
	return strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
}

// endpointName leaves out any password.
func endpointName() string {
	if u, err := url.Parse(endpoint()); err == nil && u.Host != "" {
		return u.Host
	}
	return "HF_ENDPOINT"
}

// patience returns a context that ends if alive is not called often enough.
func patience(ctx context.Context) (_ context.Context, alive, stop func()) {
	wait, err := time.ParseDuration(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT") + "s")
	if err != nil || wait <= 0 {
		wait = 30 * time.Second
	}
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(wait, func() { cancel(fmt.Errorf("nothing came for %v (HF_HUB_DOWNLOAD_TIMEOUT)", wait)) })
	return ctx, func() { timer.Reset(wait) }, func() { timer.Stop(); cancel(nil) }
}

// request asks for a file. The hub redirects a large one to a store, which gets
// no token. A HEAD stops at that redirect, since it bears the file's description.
func (r *Repo) request(ctx context.Context, method, name string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, endpoint()+"/"+r.name+"/resolve/"+cmp.Or(r.commit, "main")+"/"+name, nil)
	if err != nil {
		return nil, errors.New("HF_ENDPOINT is not a URL")
	}
	req.Header.Set("User-Agent", "doccls")
	req.Header.Set("Accept-Encoding", "identity")
	if token := strings.TrimSpace(os.Getenv("HF_TOKEN")); token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.URL.Scheme != req.URL.Scheme || next.URL.Host != req.URL.Host {
			next.Header.Del("Authorization")
			if method == http.MethodHead && next.Response.Header.Get("X-Linked-Etag") != "" {
				return http.ErrUseLastResponse
			}
		}
		if len(via) >= 10 {
			return errors.New("too many redirects")
		}
		return nil
	}}
	resp, err := client.Do(req)
	if err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err // without the URL, which may be signed
		}
		return nil, fmt.Errorf("cannot reach %s to download %s: %w; check the network and HF_ENDPOINT, or %s", endpointName(), r.name, err, r.carry())
	}
	if resp.StatusCode == http.StatusOK || method == http.MethodHead && resp.StatusCode/100 == 3 {
		return resp, nil
	}
	_ = resp.Body.Close()
	advice := "try again later"
	switch resp.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		advice = "check that this is the name of a sentence-transformers model with that file, and set HF_TOKEN if it is private or gated"
	}
	return nil, fmt.Errorf("%s has no %s of %s to give (%d %s); %s", endpointName(), name, r.name, resp.StatusCode, http.StatusText(resp.StatusCode), advice)
}

func (r *Repo) describe(ctx context.Context, name string) (remoteFile, error) {
	ctx, _, stop := patience(ctx)
	defer stop()
	resp, err := r.request(ctx, http.MethodHead, name)
	if err != nil {
		return remoteFile{}, err
	}
	_ = resp.Body.Close()
	header := func(key string) (value string) { // from the last answer that has it
		for at := resp; at != nil && value == ""; at = at.Request.Response {
			value = at.Header.Get(key)
		}
		return strings.Trim(strings.TrimPrefix(value, "W/"), `"`)
	}
	file := remoteFile{name: name, commit: cmp.Or(header("X-Repo-Commit"), r.commit), etag: cmp.Or(header("X-Linked-Etag"), header("Etag")), sha256: r.sha256[name]}
	if !isCommit(file.commit) || r.commit != "" && file.commit != r.commit {
		return file, fmt.Errorf("%s did not answer as a hub does, with the commit of %s that was asked for; check HF_ENDPOINT", endpointName(), r.name)
	}
	if file.size, err = strconv.ParseInt(header("X-Linked-Size"), 10, 64); err != nil && resp.StatusCode == http.StatusOK {
		file.size = max(0, resp.ContentLength)
	}
	switch {
	case matches(`[0-9a-f]{64}`, file.etag): // The tag of a large file is its SHA-256.
		file.sha256 = cmp.Or(file.sha256, file.etag)
	case !isCommit(file.etag): // That of a small one is git's hash, but a mirror may have its own.
		file.etag = fmt.Sprintf("%x", sha256.Sum256([]byte(file.commit+name)))
	}
	return file, nil
}

// download copies a file to w, and fails unless it is whole.
func (r *Repo) download(ctx context.Context, file remoteFile, w io.Writer, progress func(int64)) error {
	ctx, alive, stop := patience(ctx)
	defer stop()
	resp, err := r.request(ctx, http.MethodGet, file.name)
	if err != nil {
		return err
	}
	defer func() { _ = resp.Body.Close() }()
	buffer := make([]byte, 256<<10)
	for done := int64(0); ; {
		n, err := resp.Body.Read(buffer)
		if _, err := w.Write(buffer[:n]); err != nil {
			return unwritable(err)
		}
		done += int64(n)
		switch {
		case file.size > 0 && done > file.size:
			err = errors.New("it is longer than was said")
		case errors.Is(err, io.EOF) && done >= file.size:
			return nil
		case errors.Is(err, io.EOF):
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return fmt.Errorf("the download of %s of %s was cut after %s: %w; nothing of it was kept, so try again", file.name, r.name, output.Size(done), err)
		}
		progress(done)
		alive()
	}
}
