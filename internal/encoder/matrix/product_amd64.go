//go:build !purego

package matrix

import "golang.org/x/sys/cpu"

// kernels returns those that this processor runs, the fastest first.
func kernels() (usable []kernel) {
	if cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VNNI {
		usable = append(usable, kernel{"AVX-512 VNNI", 32, multiplyVNNI})
	}
	if cpu.X86.HasAVX512BW {
		usable = append(usable, kernel{"AVX-512", 32, multiplyAVX512})
	}
	if cpu.X86.HasAVX2 {
		usable = append(usable, kernel{"AVX2", 16, multiplyAVX2})
	}
	return append(usable, plain)
}

func multiplyVNNI(t *tile)
func multiplyAVX512(t *tile)
func multiplyAVX2(t *tile)
