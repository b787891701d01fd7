//go:build !purego

package matrix

func kernels() []kernel { return []kernel{{"NEON", 8, multiplyNEON}, plain} }

func multiplyNEON(t *tile)
