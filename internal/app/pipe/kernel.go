package pipe

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/fitted"
	"github.com/doccls/doccls/sparsekernel"
	"github.com/doccls/doccls/tokenize"
)

// A kernelJob is a kernel's settings, and the documents to fit it to and to compare with those.
type kernelJob struct {
	settings classifier.Options
	node     expr.Node
	x, y     []corpora.Document
}

func (r *request) kernelJob() (j kernelJob, err error) {
	all, err := r.documents()
	if j.x, j.y = all["X"], all["Y"]; err == nil {
		j.settings, err = bind(r.Settings, declareKernel)
	}
	if err == nil {
		j.node, err = expr.ParseDepth(j.settings.Kernel, j.settings.MaxKernelDepth)
	}
	if err == nil && len(j.x) == 0 {
		err = errors.New("there are no texts in X to fit the kernel to")
	}
	return j, err
}

func (j kernelJob) options() sparsekernel.Options {
	return sparsekernel.Options{Threads: j.settings.Threads, Memory: j.settings.Memory, MaxSteps: j.settings.MaxSteps}
}

func (j kernelJob) fit(ctx context.Context) (sparsekernel.Kernel[corpora.Document], error) {
	parsed, err := sparsekernel.ParseDepth(j.settings.Kernel, j.settings.MaxKernelDepth)
	if err != nil {
		return nil, err
	}
	return parsed.Fit(ctx, j.x, j.options())
}

// gram replies with a row (float64) for each document of Y, or else of X, and a column for each of X.
func (s *Session) gram(ctx context.Context, r *request) (reply, error) {
	j, err := r.kernelJob()
	if err != nil || j.y != nil && len(j.y) == 0 {
		return reply{arrays: [][]byte{nil}}, err
	}
	opts := j.options()
	opts.Progress = func(done, total int) { s.report(classifier.Progress{Stage: "comparing", Done: done, Total: total}) }
	k, err := j.fit(ctx)
	if err != nil {
		return reply{}, err
	}
	if j.y != nil {
		var m *mat.Dense
		index, err := sparsekernel.NewIndex(ctx, k, j.x, opts)
		if err == nil {
			m, err = index.Rows(ctx, j.y)
		}
		if err != nil {
			return reply{}, err
		}
		return reply{arrays: [][]byte{bytesOf(m.RawMatrix().Data)}}, nil
	}
	g, err := sparsekernel.Gram(ctx, k, j.x, opts)
	if err != nil {
		return reply{}, err
	}
	values, n := g.RawSymmetric().Data, len(j.x)
	for row := range n {
		for column := range row {
			values[row*n+column] = values[column*n+row]
		}
	}
	return reply{arrays: [][]byte{bytesOf(values)}}, nil
}

// An explicitMap is a fitted kernel, and the numbers of the features that it has met.
type explicitMap struct{ *fitted.Collection }

// mapVersion starts a map's bytes, which a pickle holds. Then come its text rules,
// its expression, the number of its documents, and their collection.
const mapVersion = 1

// fitMap replies with the number of features, and the map's bytes.
func (s *Session) fitMap(ctx context.Context, r *request) (reply, error) {
	j, err := r.kernelJob()
	if err != nil {
		return reply{}, err
	}
	if _, explicit := expr.Explicit(j.node); !explicit || expr.ReadsVector(j.node) || len(expr.Embeddings(j.node)) > 0 {
		return reply{}, parameterError{"kernel", fmt.Errorf("%v has no explicit map of n-grams; use doccls.gram", j.node)}
	}
	k, err := j.fit(ctx)
	if err != nil {
		return reply{}, err
	}
	compiled, threads := fitted.Compile(k), parallel.Threads(j.settings.Threads)
	points, err := compiled.Points(ctx, j.x, threads)
	if err != nil {
		return reply{}, err
	}
	c, err := compiled.Kernel().Collect(ctx, points, threads)
	if err != nil {
		return reply{}, err
	}
	if c.Features() == 0 {
		return reply{}, classifier.ErrNoFeatures
	}
	var w wire.Writer
	w.Int(mapVersion)
	w.Int(int(expr.TextRulesOf(j.node)))
	w.Text(j.node.String())
	w.Int(c.Len())
	c.Encode(&w)
	return replyOf(c.Features(), w.Bytes)
}

func (s *Session) openMap(r *request) (reply, error) {
	file := r.next()
	in := wire.NewReader(file)
	version, rules := in.Uint(), in.Uint()
	if version > mapVersion || rules > uint64(expr.TextRules) {
		return reply{}, classifier.ErrNewerRelease
	}
	text := in.Text()
	node, err := expr.ParseDepth(text, len(text))
	if err != nil {
		return reply{}, classifier.ErrDamaged
	}
	c := fitted.Decode(in, expr.Under(tokenize.Rules(rules), node), in.Int(1<<31-1))
	if in.Err() != nil {
		return reply{}, classifier.ErrDamaged
	}
	s.maps[r.Object] = &explicitMap{c}
	return reply{}, nil
}

// transform replies with compressed sparse rows: offsets (int64), columns (int32) and values (float64).
func (m *explicitMap) transform(ctx context.Context, r *request) (reply, error) {
	settings, err := bind(r.Settings, declareAnswering)
	if err != nil {
		return reply{}, err
	}
	all, err := r.documents()
	if err != nil {
		return reply{}, err
	}
	docs := all["X"]
	rows := make([][]corpora.Component, len(docs))
	err = parallel.For(ctx, parallel.Threads(settings.threads), len(docs), func(_, i int) (err error) {
		rows[i], err = m.Vector(docs[i])
		slices.SortFunc(rows[i], func(a, b corpora.Component) int { return a.Index - b.Index })
		return err
	})
	offsets := make([]int64, len(rows)+1)
	for i, row := range rows {
		offsets[i+1] = offsets[i] + int64(len(row))
	}
	columns, values := make([]int32, 0, offsets[len(rows)]), make([]float64, 0, offsets[len(rows)])
	for _, row := range rows {
		for _, c := range row {
			columns, values = append(columns, int32(c.Index-1)), append(values, c.Value)
		}
	}
	return reply{arrays: [][]byte{bytesOf(offsets), bytesOf(columns), bytesOf(values)}}, err
}
