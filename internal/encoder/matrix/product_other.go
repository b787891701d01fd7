//go:build (!amd64 && !arm64) || purego

package matrix

func kernels() []kernel { return []kernel{plain} }
