package tokenizer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ErrUnsupported marks a sound file that asks for what this package lacks.
var ErrUnsupported = errors.New("not supported")

// Options are what a model says of its tokenizer outside tokenizer.json.
type Options struct {
	MostTokens int  // with the special tokens; it overrules the file's truncation
	Lowercase  bool // before the file's normaliser
}

// definition is tokenizer.json.
type definition struct {
	AddedTokens   []addedToken   `json:"added_tokens"`
	Normalizer    normalizerPart `json:"normalizer"`
	PreTokenizer  preTokenizer   `json:"pre_tokenizer"`
	Model         modelPart      `json:"model"`
	PostProcessor template       `json:"post_processor"`
}

type normalizerPart struct {
	Type     string         `json:"type"`
	Bert     bertNormalizer `json:",inline"`
	Charsmap []byte         `json:"precompiled_charsmap"`
}

type preTokenizer struct {
	Type           string         `json:"type"`
	Parts          []preTokenizer `json:"pretokenizers"`
	Replacement    string         `json:"replacement"`
	AddPrefixSpace *bool          `json:"add_prefix_space"`
	PrependScheme  string         `json:"prepend_scheme"`
	Split          *bool          `json:"split"`
}

type modelPart struct {
	Type         string     `json:"type"`
	Vocabulary   vocabulary `json:"vocab"`
	UnknownToken string     `json:"unk_token"`
	Prefix       string     `json:"continuing_subword_prefix"`
	MostChars    int        `json:"max_input_chars_per_word"`
	UnknownID    *int32     `json:"unk_id"`
	ByteFallback bool       `json:"byte_fallback"`
}

type template struct {
	Type   string `json:"type"`
	Single []struct {
		SpecialToken, Sequence *templatePiece
	} `json:"single"`
	SpecialTokens map[string]struct {
		IDs []int32 `json:"ids"`
	} `json:"special_tokens"`
}

type templatePiece struct {
	ID     string `json:"id"`
	TypeID int    `json:"type_id"`
}

// Parse reads a tokenizer.json.
func Parse(data []byte, opts Options) (*Tokenizer, error) {
	var d definition
	if err := json.Unmarshal(data, &d, jsontext.AllowDuplicateNames(true)); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	t := &Tokenizer{lowercase: opts.Lowercase, most: opts.MostTokens}
	var err error
	if t.model, err = d.Model.build(d.PreTokenizer); err != nil {
		return nil, err
	}
	if t.normalize, err = d.Normalizer.build(); err != nil {
		return nil, err
	}
	if t.before, t.after, err = d.PostProcessor.build(); err != nil {
		return nil, err
	}
	if t.most <= len(t.before)+len(t.after) {
		return nil, fmt.Errorf("a limit of %d tokens leaves no room for text", t.most)
	}
	ids := slices.Concat(t.before, t.after, d.Model.Vocabulary.bounds[:])
	slices.SortStableFunc(d.AddedTokens, func(a, b addedToken) int { return len(b.Content) - len(a.Content) })
	for _, token := range d.AddedTokens {
		if token.Content == "" || token.SingleWord || token.Normalized {
			return nil, unsupported("added token", token.Content, "those that are neither normalized nor single_word")
		}
		t.added[token.Content[0]] = append(t.added[token.Content[0]], token)
		ids = append(ids, token.ID)
	}
	if slices.Min(ids) < 0 {
		return nil, errors.New("it is damaged: an id is negative")
	}
	t.size = int(slices.Max(ids)) + 1
	return t, nil
}

func unsupported(part, name, want string) error {
	return fmt.Errorf("the %s %q is %w, only %s", part, cmp.Or(name, "none"), ErrUnsupported, want)
}

func (n normalizerPart) build() (normalizer, error) {
	switch n.Type {
	case "BertNormalizer":
		return n.Bert.normalize, nil
	case "Precompiled":
		return newCharsmap(n.Charsmap)
	}
	return nil, unsupported("normaliser", n.Type, "BertNormalizer and Precompiled")
}

// name tells a pre-tokenizer from all that act otherwise.
func (p preTokenizer) name() string {
	name := p.Type
	for _, part := range p.Parts {
		name += " " + part.name()
	}
	isOff := func(option *bool) bool { return option != nil && !*option }
	if p.Type == "Metaspace" && (p.Replacement != string(wordStart) || cmp.Or(p.PrependScheme, "always") != "always" || isOff(p.AddPrefixSpace) || isOff(p.Split)) {
		name += " with other options"
	}
	return name
}

func (m modelPart) build(pre preTokenizer) (model, error) {
	switch m.Type {
	case "WordPiece":
		unknown, ok := m.Vocabulary.ids[m.UnknownToken]
		if want := "BertPreTokenizer"; pre.name() != want {
			return nil, unsupported("pre-tokenizer", pre.name(), want)
		} else if !ok {
			return nil, errors.New("it is damaged: the vocabulary lacks the unknown token")
		}
		return &wordPiece{m.Vocabulary, unknown, m.Prefix, m.MostChars}, nil
	case "Unigram":
		if want := "Sequence WhitespaceSplit Metaspace"; pre.name() != want {
			return nil, unsupported("pre-tokenizer", pre.name(), want)
		} else if m.ByteFallback {
			return nil, fmt.Errorf("byte_fallback is %w", ErrUnsupported)
		} else if m.UnknownID == nil || uint(*m.UnknownID) >= uint(len(m.Vocabulary.scores)) {
			return nil, errors.New("it is damaged: the vocabulary lacks the unknown token")
		}
		return &unigram{m.Vocabulary, *m.UnknownID, slices.Min(m.Vocabulary.scores) - unknownPenalty}, nil
	}
	return nil, unsupported("tokenizer", m.Type, "WordPiece and Unigram")
}

func (t template) build() (before, after []int32, err error) {
	if t.Type != "TemplateProcessing" {
		return nil, nil, unsupported("post-processor", t.Type, "TemplateProcessing")
	}
	side, texts, ok := &before, 0, true
	for _, part := range t.Single {
		piece := cmp.Or(part.SpecialToken, part.Sequence)
		ok = ok && piece != nil && piece.TypeID == 0
		if part.SpecialToken != nil {
			*side = append(*side, t.SpecialTokens[piece.ID].IDs...)
		} else {
			side, texts = &after, texts+1
		}
	}
	if !ok || texts != 1 || len(before)+len(after) == 0 {
		return nil, nil, fmt.Errorf("its template is %w, only one text between special tokens, all of type 0", ErrUnsupported)
	}
	return before, after, nil
}
