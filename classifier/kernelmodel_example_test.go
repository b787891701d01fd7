package classifier_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/sparsekernel"
)

// learnsAll reports whether a model of the points gets all of them right.
func learnsAll(k sparsekernel.Kernel[[]float64], points [][]float64, labels []string, opts classifier.Options) bool {
	model, err := classifier.TrainKernel(context.Background(), k, points, labels, opts)
	if err != nil {
		log.Fatal(err)
	}
	for i, p := range points {
		if label, _, err := model.Predict(p); err != nil || label != labels[i] {
			return false
		}
	}
	return true
}

// No line separates XOR, but the squared kernel has the feature √2xy, which does.
func ExampleTrainKernel_xor() {
	points := [][]float64{{1, 1}, {-1, -1}, {1, -1}, {-1, 1}}
	labels := []string{"same", "same", "different", "different"}
	linear := sparsekernel.Linear()
	for _, learner := range []classifier.Learner{classifier.SVM, classifier.Perceptron} {
		opts := classifier.Options{Learner: learner}
		fmt.Println(learner, "linear:", learnsAll(linear, points, labels, opts),
			"squared:", learnsAll(sparsekernel.Power(linear, 2), points, labels, opts))
	}
	// Output:
	// svm linear: false squared: true
	// perceptron linear: false squared: true
}

// In polar coordinates two rings become two parallel lines.
func ExampleTrainKernel_rings() {
	var points [][]float64
	var labels []string
	for i := range 12 {
		y, x := math.Sincos(float64(i) * math.Pi / 6)
		points = append(points, []float64{x, y}, []float64{3 * x, 3 * y})
		labels = append(labels, "inner", "outer")
	}
	polar := sparsekernel.Compose(sparsekernel.Linear(), func(p []float64) []float64 {
		return []float64{math.Hypot(p[0], p[1]), math.Atan2(p[1], p[0])}
	})
	fmt.Println("Cartesian:", learnsAll(sparsekernel.Linear(), points, labels, classifier.Options{}))
	fmt.Println("polar:", learnsAll(polar, points, labels, classifier.Options{}))
	// Output:
	// Cartesian: false
	// polar: true
}

func ExampleOnline() {
	expression, err := sparsekernel.Parse("norm(words(1..2))")
	if err != nil {
		log.Fatal(err)
	}
	k, err := expression.Kernel()
	if err != nil {
		log.Fatal(err)
	}
	perceptron, err := classifier.NewOnline(k, 1000)
	if err != nil {
		log.Fatal(err)
	}
	for range 3 {
		for _, mail := range [][2]string{
			{"my invoice is wrong", "billing"}, {"the parcel never came", "delivery"},
			{"please send the invoice again", "billing"}, {"where is my parcel", "delivery"},
		} {
			if _, err := perceptron.Learn(corpora.Document{Text: mail[0]}, mail[1]); err != nil {
				log.Fatal(err)
			}
		}
	}
	label, _, err := perceptron.Predict(corpora.Document{Text: "a damaged parcel"})
	fmt.Println(label, err)
	// Output: delivery <nil>
}
