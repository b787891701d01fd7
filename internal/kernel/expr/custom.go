package expr

import "math"

// Custom stands for a kernel that a caller wrote in Go. It is the one node that
// no expression can name.
type Custom struct{}

func (Custom) String() string                 { return "custom" }
func (n Custom) rebuild(func(Node) Node) Node { return n }
func (Custom) dimensions(Sizes) float64       { return math.Inf(1) }
func (Custom) rule() Rule                     { return Opaque{} }
