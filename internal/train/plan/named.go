package plan

// DefaultKernel names the kernel that is chosen from the data.
const DefaultKernel = "default"

// KernelNamed returns the Kernel of a [Recipe] for what a user has given.
func KernelNamed(name string) string {
	if name == DefaultKernel {
		return ""
	}
	return name
}
