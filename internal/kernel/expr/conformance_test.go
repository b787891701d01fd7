package expr_test

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/dev/thesaurus"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/fitted"
)

// conforming lists each function's example, and then the operators and the
// methods that no example reaches.
func conforming() []string {
	return append(slices.Sorted(maps.Values(expr.FunctionExamples())),
		"words(1) + linear", "words(1) * linear", "0.5*chars(2)", "words(1)^2",
		`gaussian(field("subject", embed("a")) + 2*embed("b"))`,
		"mismatch(3, 1)", "mismatch(8, 3)", "gapped(10, 4)", "gapped(4, 1, idf=1)", "chars(3, revcomp=true, case=true)",
		`intersection(norm(words(1, idf=1)) + field("subject", 2*chars(2)))`, "norm(subsequence(2, unit=words))",
		`norm(4*words(1, contrast=1) + field("subject", norm(chars(2, min_df=2))))`)
}

// sample holds prose, DNA, a field and numeric rows, so that every kernel finds something.
func sample() (docs []corpora.Document) {
	texts := []string{
		"the cat sat on the mat", "the cat sat on a rug, the cat did", "a dog sat", "",
		"acgtacgtacggtacgatcgatcg", "acgtaggtacggttcgatcgatcg", "été acgtacgtttgacgatcgat 猫",
	}
	for i, text := range texts {
		docs = append(docs, corpora.Document{
			Text: text, Labels: []string{fmt.Sprint(i % 2)},
			Fields: []corpora.Field{{Name: "subject", Text: texts[(i+2)%4]}},
			Vector: []corpora.Component{{Index: 1, Value: float64(i) / 2}, {Index: 2 + i%2, Value: -0.3}},
		})
	}
	return docs
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestEveryKernelIsInTheConformanceTestAndTheManual(t *testing.T) {
	covered := map[string]bool{"Custom": true} // it has no syntax; sparsekernel tests it
	for _, source := range conforming() {
		expr.Rewrite(parse(t, source), func(n expr.Node) expr.Node {
			covered[reflect.TypeOf(n).Name()] = true
			return n
		})
	}
	declared := 0
	rule := regexp.MustCompile(`(?m)^func \((?:\w+ )?\*?(\w+)\) rule\(\)`)
	for _, file := range must(filepath.Glob("*.go")) {
		for _, match := range rule.FindAllStringSubmatch(string(must(os.ReadFile(file))), -1) {
			declared++
			if !covered[match[1]] {
				t.Errorf("%s: no example uses %s; add its function to the table", file, match[1])
			}
		}
	}
	if declared != len(covered) {
		t.Errorf("%d kernels are declared, and %d covered", declared, len(covered))
	}
	manual := string(must(os.ReadFile(filepath.Join(testenv.Root(t), "docs", "kernels.md"))))
	for name, example := range expr.FunctionExamples() {
		if !strings.HasPrefix(example, name) || !strings.Contains(manual, "`"+name) {
			t.Errorf("%s needs an example that calls it, and a line in docs/kernels.md", name)
		}
	}
}

func TestKernelsConform(t *testing.T) {
	docs := sample()
	thesaurus.Use(t, "1")
	for _, source := range conforming() {
		t.Run(source, func(t *testing.T) {
			n := parse(t, source)
			if back := parse(t, n.String()); !reflect.DeepEqual(back, n) {
				t.Errorf("it came back as %v", back)
			}
			if same := expr.Rewrite(n, func(n expr.Node) expr.Node { return n }); !reflect.DeepEqual(same, n) {
				t.Errorf("it was rebuilt as %v", same)
			}
			if d := expr.Dimensions(n, expr.Sizes{Words: 9, Chars: 9, Coordinates: 3, Embedded: 3}); !(d > 0) {
				t.Errorf("it has 10^%v dimensions", d)
			}

			_, classes := fitted.Classes(docs)
			k, points, err := must(fitted.Plan(t.Context(), n, docs, fitted.Limits{})).Fit(t.Context(), classes)
			if err != nil {
				t.Fatal(err)
			}
			g := pairValues(t, k, docs)
			checkDefinite(t, g, expr.Definite(n))

			c := must(k.Collect(t.Context(), must(points()), 1))
			checkRows(t, c, docs, g)
			checkRows(t, reload(t, c, n), docs, g)
			if _, explicit := expr.Explicit(n); explicit {
				checkExplicitMap(t, c, docs, g)
			}
		})
	}
}

// pairValues returns the Gram matrix by Eval, which must be symmetric and say something.
func pairValues(t *testing.T, k *fitted.Kernel, docs []corpora.Document) *mat.SymDense {
	g := mat.NewSymDense(len(docs), nil)
	apart := map[float64]bool{}
	for i, x := range docs {
		for j, y := range docs[:i+1] {
			xy, yx := must(k.Eval(x, y)), must(k.Eval(y, x))
			if xy != yx {
				t.Errorf("K(%d,%d) is %v, and %v the other way", i, j, xy, yx)
			}
			g.SetSym(i, j, xy)
			if i != j {
				apart[xy] = true
			}
		}
	}
	if len(apart) < 2 {
		t.Error("all pairs have one value, which checks nothing; add documents to the sample")
	}
	return g
}

func checkDefinite(t *testing.T, g *mat.SymDense, declared bool) {
	var eigen mat.EigenSym
	if !eigen.Factorize(g, false) {
		t.Fatal("no eigenvalues were found")
	}
	values := eigen.Values(nil)
	if definite := values[0] >= -1e-12*slices.Max(values); definite != declared {
		t.Errorf("Definite is %v, and the eigenvalues are %v", declared, values)
	}
}

func checkRows(t *testing.T, c *fitted.Collection, docs []corpora.Document, g *mat.SymDense) {
	row := make([]float64, len(docs))
	for i, doc := range docs {
		must(c.Query(must(c.Point(t.Context(), doc))).Row(t.Context(), 0, row))
		if want := mat.Row(nil, i, g); !slices.Equal(row, want) {
			t.Errorf("row %d is %v, want %v", i, row, want)
		}
	}
}

func reload(t *testing.T, c *fitted.Collection, n expr.Node) *fitted.Collection {
	var first, second wire.Writer
	c.Encode(&first)
	r := wire.NewReader(first.Bytes)
	loaded := fitted.Decode(r, n, c.Len())
	if r.Err() != nil || r.Len() != 0 {
		t.Fatalf("decoding left %d bytes, %v", r.Len(), r.Err())
	}
	loaded.Encode(&second)
	if !bytes.Equal(first.Bytes, second.Bytes) {
		t.Error("it encodes differently once decoded")
	}
	return loaded
}

func checkExplicitMap(t *testing.T, c *fitted.Collection, docs []corpora.Document, g *mat.SymDense) {
	features := mat.NewDense(len(docs), 4+c.Features(), nil)
	for i, doc := range docs {
		for _, component := range must(c.Vector(doc)) {
			features.Set(i, component.Index, component.Value)
		}
	}
	var products mat.SymDense
	products.SymOuterK(1, features)
	if !mat.EqualApprox(&products, g, 1e-12*math.Max(1, mat.Max(g))) {
		t.Errorf("the explicit map gives\n%v\nwant\n%v", mat.Formatted(&products), mat.Formatted(g))
	}
}

func TestRewriteReachesEveryBase(t *testing.T) {
	n := parse(t, `gaussian(2*words(1) + field("f", norm(chars(2)))^2) * linear`)
	before := n.String()
	got := expr.Rewrite(n, func(n expr.Node) expr.Node {
		if s, ok := n.(expr.Spectrum); ok {
			s.Weighting.MinDF = 3
			return s
		}
		return n
	})
	want := `gaussian(2*words(1, min_df=3) + field("f", norm(chars(2, min_df=3)))^2, sigma=1) * linear`
	if got.String() != want || n.String() != before {
		t.Errorf("got %v, and the original is now %v", got, n)
	}
}
