package expr

// functions lists every kernel that an expression can call by name.
var functions = []function{
	wordsFunction,
	charsFunction,
	subsequenceFunction,
	mismatchFunction,
	gappedFunction,
	linearFunction,
	embedFunction,
	normFunction,
	intersectionFunction,
	polyFunction,
	gaussianFunction,
	laplacianFunction,
	expFunction,
	seriesFunction,
	sigmoidFunction,
	fieldFunction,
}

// A function is how a kernel is written.
type function struct {
	name string
	// signature lists the parameters in order. One named kernel takes an
	// expression, and one named n a number or a range.
	signature string
	// example is shown in errors, and is what the conformance test checks.
	example string
	build   func(*call) Node

	// more, unless nil, names the parameters past the signature.
	more func(position int) string
	// foreign is another tool's parameter that this function lacks, and advice
	// is the error for it.
	foreign, advice string
}
