package encoder

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/encoder/tokenizer"
)

// The files of a sentence-transformers model.
const (
	modulesFile         = "modules.json"
	configFile          = "config.json"
	poolingFile         = "1_Pooling/config.json"
	sentenceFile        = "sentence_bert_config.json"
	tokenizerConfigFile = "tokenizer_config.json"
	tokenizerFile       = "tokenizer.json"
	weightsFile         = "model.safetensors"
)

// config is what a model's small files say.
type config struct {
	architecture
	pooling    pooling
	mostTokens int
	lowercase  bool
}

// architecture is config.json.
type architecture struct {
	Type         string  `json:"model_type"`
	Activation   string  `json:"hidden_act"`
	PositionType string  `json:"position_embedding_type"`
	IsDecoder    bool    `json:"is_decoder"`
	Hidden       int     `json:"hidden_size"`
	Intermediate int     `json:"intermediate_size"`
	Heads        int     `json:"num_attention_heads"`
	Layers       int     `json:"num_hidden_layers"`
	Vocabulary   int     `json:"vocab_size"`
	Positions    int     `json:"max_position_embeddings"`
	TokenTypes   int     `json:"type_vocab_size"`
	Epsilon      float32 `json:"layer_norm_eps"`
}

func unsupported(part, name, want string) error {
	return fmt.Errorf("the %s %q is %w, only %s", part, name, tokenizer.ErrUnsupported, want)
}

// readConfig refuses a model before its large files are downloaded. The order of
// the files is part of the definition of a checksum.
func readConfig(ctx context.Context, s *source) (config, error) {
	// These defaults are those of the transformers library.
	c := config{architecture: architecture{Activation: "gelu", PositionType: "absolute", TokenTypes: 2, Epsilon: 1e-12}}
	if err := readJSON(ctx, s, configFile, &c.architecture, func(a *architecture) error { return a.check() }); err != nil {
		return c, err
	}
	if err := readJSON(ctx, s, modulesFile, new([]module), checkModules); err != nil {
		return c, err
	}
	if err := readJSON(ctx, s, poolingFile, new(poolingConfig), func(p *poolingConfig) (err error) {
		c.pooling, err = p.mode()
		return err
	}); err != nil {
		return c, err
	}
	var limits struct {
		MostTokens int  `json:"max_seq_length"`
		Lowercase  bool `json:"do_lower_case"`
	}
	err := readJSON(ctx, s, sentenceFile, &limits, nil)
	// Newer models leave the limit to the tokenizer, where it may be 1e30.
	var fallback struct {
		MostTokens float64 `json:"model_max_length"`
	}
	if err == nil && limits.MostTokens == 0 {
		err = readJSON(ctx, s, tokenizerConfigFile, &fallback, nil)
	}
	positions := float64(c.Positions)
	c.mostTokens = int(min(cmp.Or(float64(limits.MostTokens), fallback.MostTokens, positions), positions))
	c.lowercase = limits.Lowercase
	return c, err
}

// readJSON decodes a file into v, and checks it unless check is nil.
func readJSON[T any](ctx context.Context, s *source, name string, v *T, check func(*T) error) error {
	data, err := s.read(ctx, name)
	if err != nil {
		return err
	}
	if err = json.Unmarshal(data, v); err != nil {
		err = fmt.Errorf("it is damaged: %w", err)
	} else if check != nil {
		err = check(v)
	}
	return s.blame(name, err)
}

func (a *architecture) check() error {
	sizes := []int{a.Hidden, a.Intermediate, a.Heads, a.Layers, a.Vocabulary, a.Positions, a.TokenTypes}
	switch {
	case a.Type != "bert":
		return unsupported("architecture", a.Type, "bert")
	case a.IsDecoder:
		return unsupported("architecture", "bert as a decoder", "bert as an encoder")
	case a.Activation != "gelu":
		return unsupported("activation", a.Activation, "gelu")
	case a.PositionType != "absolute":
		return unsupported("position embedding", a.PositionType, "absolute")
	case slices.Min(sizes) <= 0 || slices.Max(sizes) > 1<<24 || a.Hidden%a.Heads != 0 || a.Epsilon < 0:
		return errors.New("it is damaged: a size is missing or impossible")
	}
	return nil
}

type module struct{ Path, Type string }

// checkModules goes by the names of the classes, whose packages differ between versions.
func checkModules(modules *[]module) error {
	const want = "Transformer, Pooling in 1_Pooling and Normalize, in that order"
	known := []module{{"", ".Transformer"}, {path.Dir(poolingFile), ".Pooling"}, {"2_Normalize", ".Normalize"}}
	for i, m := range *modules {
		if i >= len(known) || !strings.HasPrefix(m.Type, "sentence_transformers.") || path.Ext(m.Type) != known[i].Type || m.Path != known[i].Path {
			return unsupported("module", strings.TrimSuffix(m.Type+" in "+m.Path, " in "), want)
		}
	}
	if len(*modules) < 2 {
		return unsupported("pooling", "none", "mean, cls and max")
	}
	return nil
}

// poolingConfig has either "pooling_mode", or a switch for each mode.
type poolingConfig map[string]json.RawMessage

func (p poolingConfig) mode() (pooling, error) {
	var modes []string
	for key, value := range p {
		if mode, ok := strings.CutPrefix(key, "pooling_mode_"); ok && string(value) == "true" {
			modes = append(modes, strings.TrimSuffix(strings.TrimSuffix(mode, "_tokens"), "_token"))
		}
	}
	if value, ok := p["pooling_mode"]; ok {
		modes = strings.FieldsFunc(string(value), func(r rune) bool { return r <= ' ' || strings.ContainsRune(`["],`, r) })
	}
	slices.Sort(modes)
	mode := pooling(cmp.Or(strings.Join(modes, " and "), string(poolMean)))
	if mode != poolMean && mode != poolCLS && mode != poolMax {
		return "", unsupported("pooling", string(mode), "mean, cls or max alone")
	}
	return mode, nil
}
