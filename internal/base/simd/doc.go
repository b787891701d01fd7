// Package simd holds the inner loops that pay for vector instructions. On
// amd64 it picks AVX-512, AVX2 or plain Go at start-up, and on arm64 it has NEON
// for the loops over text and rows. The build tag purego leaves only plain Go.
//
// Every version gives the same bits: a lane is always one class, products are
// rounded before they are added (no fused multiply-add), and sums run in the
// order of the input.
package simd

// An instruction set, each including the one before.
type level int

const (
	plain level = iota
	avx2
	avx512
	neon = avx2 // arm64 has just the one
)
