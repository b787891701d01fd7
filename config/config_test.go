package config_test

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/internal/app/flags"
)

func parse(t *testing.T, path, text string) *config.File {
	t.Helper()
	f, err := config.Parse(path, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func asJSON(t *testing.T, f *config.File) string {
	t.Helper()
	b, err := json.Marshal(f)
	if err != nil {
		t.Fatal(err)
	}
	return string(b)
}

var sameExperiment = map[string]string{
	"x.yaml": "\ufeff" + `
data:
  train: Mail.Box
  label_column: Comp.Graphics
kernel: poly(words(1), degree=2)
C: [1, 1e-3]
seed: 7
validation: {holdout: 0.25}
`,
	"x.toml": `
kernel = "poly(words(1), degree=2)"
c = [1, 0.001]
seed = [7]
validation.holdout = 0.25
[[data]]
train = "Mail.Box"
label_column = "Comp.Graphics"
`,
	"x.JSON": `{"data": [{"train": ["Mail.Box"], "label_column": "Comp.Graphics"}],
"kernel": "poly(words(1), degree=2)", "c": [1, 0.001], "seed": 7, "validation": {"holdout": 0.25}}`,
}

func TestThreeFormatsGiveOneFile(t *testing.T) {
	const want = `{"data":[{"name":"Mail","train":["Mail.Box"],"label_column":"Comp.Graphics"}],` +
		`"kernel":["poly(words(1), degree=2)"],"c":[1,0.001],"seed":[7],"validation":{"holdout":0.25}}`
	for path, text := range sameExperiment {
		if got := asJSON(t, parse(t, path, text)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", path, got, want)
		}
	}
}

func TestPathsAreRelativeToTheFile(t *testing.T) {
	absolute := t.TempDir()
	f := parse(t, filepath.Join("a", "b", "x.yaml"), "validate: new\ndata: {train: ../news/train.tar.gz, test: '"+absolute+"'}")
	d := f.Data[0]
	if d.Name != "news" || d.Train[0] != filepath.Join("a", "news", "train.tar.gz") || d.Test[0] != absolute || f.Validate[0] != filepath.Join("a", "b", "new") {
		t.Errorf("got %+v and %q", d, f.Validate)
	}
}

var faults = []struct{ path, text, want string }{
	{"x.yaml", "c: 1\nkernal: words(1)", `x.yaml: unknown key "kernal"; did you mean "kernel"?`},
	{"x.yaml", "\nkernels:", `x.yaml: unknown key "kernels"; did you mean "kernel"?`},
	{"x.yaml", "data:\n- train: a\n- train: b\n  label-column: x", `x.yaml: data[1]: unknown key "label-column"; did you mean "label_column"?`},
	{"x.yaml", "folds: 3", `x.yaml: unknown key "folds"; it belongs under "validation"`},
	{"x.yaml", "validation.folds: 3", `x.yaml: unknown key "validation.folds"`},
	{"x.yaml", "validation:\n  zebra: 3", `x.yaml: validation: unknown key "zebra"; choose among folds, holdout`},
	{"x.yaml", "c: 1\nC: 2", `x.yaml: give "C" or "c", not both`},
	{"x.yaml", "c: 1\nc: 2", `line 2: mapping key "c" already defined`},
	{"x.yaml", "c: 1\nkernel:", `x.yaml: kernel: has no value`},
	{"x.yaml", "c: [1, ~]", `x.yaml: c[1]: has no value`},
	{"x.yaml", "data:\n  train: [a, ~]", `x.yaml: data.train[1]: has no value`},
	{"x.yaml", "validation:\n  folds: 3.9", `x.yaml: validation.folds: want a whole number, 0 or more, not 3.9`},
	{"x.yaml", "validation:\n  folds: 0", `x.yaml: validation.folds: want 2 or more, not 0`},
	{"x.yaml", "validation: {folds: 3, holdout: 0.2}", `not both`},
	{"x.yaml", "seed:\n- 1\n- -1", `x.yaml: seed[1]: want a whole number, 0 or more, not -1`},
	{"x.yaml", "c: .nan", `x.yaml: c: want a number, not NaN`},
	{"x.yaml", "c: [1, 0]", `x.yaml: c[1]: want a number above 0, not 0`},
	{"x.yaml", "c: [1, 1.0]", `c[1]: "1" is listed twice`},
	{"x.yaml", "c: '4'", `c: want a number, not the text "4"`},
	{"x.yaml", "min_confidence: [0.8, tax=80]", `x.yaml: min_confidence[1]: want a fraction from 0 to 1`},
	{"x.yaml", "settle: '5'", `settle: want a time such as 30s`},
	{"x.yaml", "extract: antiword", `extract: want EXT=COMMAND`},
	{"x.yaml", "encoding: big5\ndata:\n  train: a\n  encoding: gbk", `x.yaml: data.encoding: the top of the file gives this`},
	{"x.yaml", "auto: 1", `auto: want true or false, not 1`},
	{"x.yaml", "max_size: large", `x.yaml: max_size: `},
	{"x.yaml", "learner: percepton", `x.yaml: learner: unknown value "percepton"; did you mean "perceptron"?`},
	{"x.yaml", "kernel:\n- words(1)\n- wrds(2)", `x.yaml: kernel[1]: `},
	{"x.yaml", "kernel: [poly(words(1), degree=2)]", `put an expression with a comma in quotes`},
	{"x.yaml", "data: mail", `x.yaml: data: want keys with values, among name, demo, train`},
	{"x.yaml", "data:\n  train: a\n  test_share: 20", `x.yaml: data.test_share: want a share`},
	{"x.yaml", "data:\n  train: a\n  label_column: 2", `x.yaml: data.label_column: want text in quotes, not 2`},
	{"x.yaml", "data:\n  train: a\n  test: a", `x.yaml: data.test: "a" is training data too`},
	{"x.yaml", "data:\n  test: a", `x.yaml: data: no training data`},
	{"x.yaml", "data: {demo: true, name: ../x}", `cannot be part of a file name`},
	{"x.yaml", "data:\n- train: a/x.csv\n- train: b/X.csv", `x.yaml: data[1]: a second data set is called "X"`},
	{"x.yaml", "c: 1\n---\nc: 2", `x.yaml: a second YAML document`},
	{"x.yaml", "c: 1\ntitle: a: b", `line 2: mapping values are not allowed`},
	{"x.yaml", "data: &a [*a]", `contains itself`},
	{"x.yaml", "- a", `x.yaml: want keys with values`},
	{"x.toml", "[[data]]\ntrain='a'\n[[data]]\ntrian='b'", `x.toml: data[1]: unknown key "trian"; did you mean "train"?`},
	{"x.toml", "[[data]]\ntrain='a'\nc=1", `x.toml: data[0]: unknown key "c"; it belongs at the top of the file`},
	{"x.toml", "loss = [\n'hinge',\n'hing']", `x.toml: loss[1]: unknown value "hing"`},
	{"x.toml", "\ndata = {train='a', sample=1}", `x.toml: data.sample: want 2 or more`},
	{"x.toml", "c = []", `x.toml: c: has no value`},
	{"x.toml", "c = 1\nseed = = 2", `x.toml:2: `},
	{"x.json", "{\n\"c\": [1,\n-2]}", `x.json: c[1]: want a number above 0`},
	{"x.json", "{\"c\": 1,\n\"c\": 2}", `duplicate object member name "c"`},
	{"x.json", "{\n\"seed\": 9007199254740993}", `x.json: seed: want a whole number below 2^53`},
	{"x.json", "{\n\"c\": 1,\n}", `x.json:3: invalid character '}'`},
	{"x.ini", "", `x.ini: the name of an experiment file must end in`},
}

func TestFaultIsRefusedWithItsPlace(t *testing.T) {
	for _, c := range faults {
		_, err := config.Parse(c.path, []byte(c.text))
		if fault := (*config.Error)(nil); !errors.As(err, &fault) || !strings.Contains(flags.Message(err), c.want) {
			t.Errorf("%q:\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestExamplesAreValid(t *testing.T) {
	paths, err := filepath.Glob("../examples/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatal("no examples", err)
	}
	for _, path := range paths {
		if _, err := config.LoadFile(path); err != nil {
			t.Error(err)
		}
	}
}

// FuzzParse holds that a text is either refused with an *Error, or gives a
// file that reads back from its own JSON.
func FuzzParse(f *testing.F) {
	f.Add(config.Starter())
	for _, text := range sameExperiment {
		f.Add(text)
	}
	for _, c := range faults {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"x.yaml", "x.toml", "x.json"} {
			file, err := config.Parse(path, []byte(text))
			if err == nil {
				// Joining can make two paths equal, and JSON has fewer whole numbers.
				file.Data, file.Validate, file.Seed, file.Epochs, file.Budget, file.Threads = nil, nil, nil, 0, 0, 0
				file.MaxClasses, file.MaxKernelDepth, file.MaxDepth = 0, 0, 0
				parse(t, "x.json", asJSON(t, file))
			} else if fault := (*config.Error)(nil); !errors.As(err, &fault) {
				t.Errorf("%s: %v is not an *Error", path, err)
			}
		}
	})
}
