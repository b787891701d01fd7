package sparsekernel_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/sparsekernel"
)

// The two texts share the word trigrams "the cat sat" and "cat sat on".
func Example() {
	expression, err := sparsekernel.Parse("words(3)")
	if err != nil {
		log.Fatal(err)
	}
	k, err := expression.Kernel()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(k.Eval(corpora.Document{Text: "The cat sat on the mat."}, corpora.Document{Text: "the cat sat on a rug"}))
	// Output: 2 <nil>
}

func ExampleParse() {
	_, err := sparsekernel.Parse("gaussian(norm(words(1..3)), sgima=1)")
	fmt.Println(err)
	// Output:
	// kernel expression, column 29: gaussian has no argument "sgima"; did you mean sigma?
	//   gaussian(norm(words(1..3)), sgima=1)
	//                               ^
}

// An index compares a new document with all the training documents at once.
func ExampleIndex() {
	ctx, opts := context.Background(), sparsekernel.Options{}
	train := []corpora.Document{{Text: "the invoice is late"}, {Text: "the parcel is late"}, {Text: "reset my password"}}
	expression, err := sparsekernel.Parse("norm(words(1, weight=tfidf))")
	if err != nil {
		log.Fatal(err)
	}
	k, err := expression.Fit(ctx, train, opts)
	if err != nil {
		log.Fatal(err)
	}
	index, err := sparsekernel.NewIndex(ctx, k, train, opts)
	if err != nil {
		log.Fatal(err)
	}
	row, err := index.Row(ctx, corpora.Document{Text: "late parcel"})
	fmt.Printf("%.2f %v\n", row, err)
	// Output: [0.28 0.76 0.00] <nil>
}

// The squared inner product in the plane is the inner product of (x², √2xy, y²).
func ExamplePower() {
	features := func(p []float64) []float64 {
		x, y := p[0], p[1]
		return []float64{x * x, math.Sqrt2 * x * y, y * y}
	}
	p, q := []float64{1, 2}, []float64{3, -4}
	implicit, _ := sparsekernel.Power(sparsekernel.Linear(), 2).Eval(p, q)
	fmt.Printf("%.6f %.6f\n", implicit, floats.Dot(features(p), features(q)))
	// Output: 25.000000 25.000000
}

// A constant adds the monomials of lower degree.
func ExamplePolynomial() {
	const c = 3
	features := func(p []float64) []float64 {
		x, y := p[0], p[1]
		return []float64{x * x, y * y, math.Sqrt2 * x * y, math.Sqrt(2*c) * x, math.Sqrt(2*c) * y, c}
	}
	p, q := []float64{1, 2}, []float64{3, 4}
	implicit, _ := sparsekernel.Polynomial(sparsekernel.Linear(), 2, c).Eval(p, q)
	fmt.Printf("%.6f %.6f\n", implicit, floats.Dot(features(p), features(q)))
	// Output: 196.000000 196.000000
}

// For c > 0, degree d on N variables spans C(N+d, d) dimensions: that many
// coordinates are needed however many points there are.
func ExampleCoordinates() {
	ctx, opts := context.Background(), sparsekernel.Options{}
	var points [][]float64
	for i := range 64 {
		points = append(points, []float64{float64(i%4) - 1.5, float64(i/4%4) - 1.5, float64(i/16) - 1.5})
	}
	for degree := 1; degree <= 3; degree++ {
		g, err := sparsekernel.Gram(ctx, sparsekernel.Polynomial(sparsekernel.Linear(), degree, 1), points, opts)
		if err != nil {
			log.Fatal(err)
		}
		v, err := sparsekernel.Coordinates(ctx, g, opts)
		if err != nil {
			log.Fatal(err)
		}
		var product mat.Dense
		product.Mul(v.T(), v)
		dimensions, _ := v.Dims()
		fmt.Println(dimensions, combin.Binomial(3+degree, degree), mat.EqualApprox(&product, g, 1e-9))
	}
	// Output:
	// 4 4 true
	// 10 10 true
	// 20 20 true
}

// The Gaussian is the normalised exp(⟨x,y⟩/σ²), which shows that it is a kernel.
func ExampleGaussian() {
	const sigma = 2
	linear := sparsekernel.Linear()
	p, q := []float64{1, 2}, []float64{3, 0}
	direct, _ := sparsekernel.Gaussian(linear, sigma).Eval(p, q)
	built, _ := sparsekernel.Normalize(sparsekernel.Exp(sparsekernel.Scale(1.0/(sigma*sigma), linear))).Eval(p, q)
	fmt.Printf("%.12f %.12f\n", direct, built)
	// Output: 0.367879441171 0.367879441171
}

// Two kernels on the parts of a pair: alike in either part, or in both.
func ExampleTensorProduct() {
	same := sparsekernel.Func[string](func(a, b string) float64 {
		if a == b {
			return 1
		}
		return 0
	})
	type item = sparsekernel.Pair[string, []float64]
	x, y := item{First: "red", Second: []float64{1, 2}}, item{First: "blue", Second: []float64{3, 1}}
	fmt.Println(sparsekernel.DirectSum(same, sparsekernel.Linear()).Eval(x, y))
	fmt.Println(sparsekernel.TensorProduct(same, sparsekernel.Linear()).Eval(x, y))
	// Output:
	// 5 <nil>
	// 0 <nil>
}

func ExampleIntersection() {
	e, _ := sparsekernel.Parse("words(1)")
	words, _ := e.Kernel()
	x, y := corpora.Document{Text: "so so so good"}, corpora.Document{Text: "so so bad"}
	fmt.Println(words.Eval(x, y))
	fmt.Println(sparsekernel.Intersection(words).Eval(x, y))
	// Output:
	// 6 <nil>
	// 2 <nil>
}
