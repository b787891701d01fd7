package encoder

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"os"
	"path/filepath"
	"sync"

	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/encoder/hub"
	"github.com/doccls/doccls/internal/encoder/tokenizer"
)

func open(ctx context.Context, want Identity, opts Options) (_ *Encoder, err error) {
	s, err := locate(want)
	if err != nil {
		return nil, err
	}
	c, err := readConfig(ctx, s)
	if err != nil {
		return nil, err
	}
	if err := s.fetch(ctx, hub.Report(opts), tokenizerFile, weightsFile); err != nil {
		return nil, err
	}
	definition, err := s.read(ctx, tokenizerFile)
	if err != nil {
		return nil, err
	}
	weights, err := openChecked(s.path(weightsFile))
	if err != nil {
		return nil, s.blame(weightsFile, err)
	}
	defer func() {
		if err != nil {
			_ = weights.Close()
		}
	}()

	// The tokenizer takes one core about as long as the weights take the others.
	var (
		e            = &Encoder{config: c}
		wg           sync.WaitGroup
		tokenizerErr error
	)
	wg.Go(func() {
		e.tokenizer, tokenizerErr = tokenizer.Parse(definition, tokenizer.Options{MostTokens: c.mostTokens, Lowercase: c.lowercase})
	})
	defer wg.Wait()
	if err := weights.sum(ctx); err != nil {
		return nil, cmp.Or(ctx.Err(), s.blame(weightsFile, err))
	}
	s.record(weightsFile, weights.sums)
	if e.identity, err = s.identity(want.Name); err != nil {
		return nil, err
	}
	if e.bert, err = loadBERT(ctx, weights, c); err != nil {
		return nil, cmp.Or(ctx.Err(), s.blame(weightsFile, err))
	}
	if wg.Wait(); tokenizerErr == nil && e.tokenizer.Size() > c.Vocabulary {
		tokenizerErr = fmt.Errorf("it has %d tokens, but the weights only %d", e.tokenizer.Size(), c.Vocabulary)
	}
	return e, s.blame(tokenizerFile, tokenizerErr)
}

// A source gives a model's files, and sums up those that it gave.
type source struct {
	folder   string
	repo     *hub.Repo // if there is no folder
	checksum string    // what the sum must be, or ""
	sum      hash.Hash
}

// locate takes a short name before a folder, since a class may well be called "english".
func locate(want Identity) (s *source, err error) {
	s = &source{checksum: want.Checksum, sum: sha256.New()}
	info, err := os.Stat(want.Name)
	isFolder := err == nil && info.IsDir()
	for _, p := range pins() {
		if want.Name == p.name || want.Name == p.repo && !isFolder {
			if cmp.Or(want.Revision, p.revision) != p.revision {
				p = pin{repo: p.repo, revision: want.Revision} // as another release pinned it
			}
			s.checksum = cmp.Or(want.Checksum, p.checksum)
			s.repo, err = hub.Open(p.repo, p.revision, p.sha256)
			return s, err
		}
	}
	switch {
	case isFolder && (want.Revision == "" || want.Checksum != ""):
		s.folder = want.Name
		return s, nil
	case err == nil && want.Revision == "":
		return nil, errors.New("it is a file; give the folder that holds all of the model's files")
	case want.Revision == "" && want.Checksum != "":
		return nil, errors.New("there is no such folder; put the encoder's folder back, or train again")
	case !hub.IsName(want.Name):
		return nil, errors.New("there is no such folder; give english, multilingual, a model's folder, or its OWNER/NAME on the Hugging Face hub")
	}
	s.repo, err = hub.Open(want.Name, want.Revision, nil)
	return s, err
}

func (s *source) fetch(ctx context.Context, report hub.Report, names ...string) error {
	if s.repo == nil {
		return nil
	}
	err := s.repo.Fetch(ctx, report, names...)
	if err != nil && s.repo.Commit() == "" { // A mistyped path may look like a name on the hub.
		err = fmt.Errorf("there is no such folder, and %w", err)
	}
	return cmp.Or(ctx.Err(), err)
}

func (s *source) path(name string) string {
	if s.repo == nil {
		return filepath.Join(s.folder, name)
	}
	return s.repo.Path(name)
}

// read returns a whole file. If that takes a download, it is not announced.
func (s *source) read(ctx context.Context, name string) ([]byte, error) {
	if err := s.fetch(ctx, hub.Report{}, name); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(s.path(name))
	s.record(name, data)
	return data, s.blame(name, err)
}

// record adds to the checksum. Models store that, so its definition is fixed:
// after a version, the first half of the SHA-256 of all that was recorded.
func (s *source) record(name string, data []byte) {
	_, _ = fmt.Fprintln(s.sum, name, len(data))
	s.sum.Write(data)
}

// identity fails unless the recorded files are those that were wanted.
func (s *source) identity(name string) (Identity, error) {
	id := Identity{Name: name, Checksum: fmt.Sprintf("1-%x", s.sum.Sum(nil)[:sha256.Size/2])}
	if s.repo != nil {
		id.Revision = s.repo.Commit()
	}
	if s.checksum != "" && s.checksum != id.Checksum {
		advice := "put back the files that the model was trained with, or train it again"
		if s.repo != nil {
			advice = s.remedy()
		}
		return id, fmt.Errorf("the weights or other files in %s are altered or damaged: their checksum is %s, not %q; %s", s.path(""), id.Checksum, s.checksum, advice)
	}
	return id, nil
}

// blame names the file of an error, and says what to do. It keeps nil.
func (s *source) blame(name string, err error) error {
	if err == nil {
		return nil
	}
	advice := s.remedy()
	if errors.Is(err, tokenizer.ErrUnsupported) {
		advice = "choose another encoder, such as english or multilingual"
	}
	return fmt.Errorf("%s: %w; %s", s.path(name), atomicfile.Cause(err), advice)
}

func (s *source) remedy() string {
	if s.repo == nil {
		return "give a whole copy of the folder, as sentence-transformers saves it"
	}
	return "delete " + s.repo.Dir() + " to have it downloaded again"
}
