//go:build !amd64 || purego

package matrix

var quantize, gelu, softmax, add, standardize = quantizePlain, geluPlain, softmaxPlain, addPlain, standardizePlain
