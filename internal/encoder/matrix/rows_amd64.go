//go:build !purego

package matrix

import "golang.org/x/sys/cpu"

var quantize, gelu, softmax, add, standardize = quantizePlain, geluPlain, softmaxPlain, addPlain, standardizePlain

func init() {
	if cpu.X86.HasAVX2 {
		quantize, gelu, softmax, add, standardize = quantizeAVX2, geluAVX2, softmaxAVX2, addAVX2, standardizeAVX2
	}
}

// constants gives the assembly the numbers of the plain twins. It knows their order.
//
//nolint:unused // The assembly reads it.
var constants = [...]float32{length, tiny, rounder, -mostPower, mostPower, 1, exp1, exp2, exp3, exp4, phi0, phi1, phi2, mostSquare}

func quantizeAVX2(dst []int16, x []float32) float32
func geluAVX2(x []float32)
func softmaxAVX2(x []float32, scale float32)
func addAVX2(x, y []float32) (sum, squares float32)
func standardizeAVX2(x, gain, bias []float32, mean, factor float32)
