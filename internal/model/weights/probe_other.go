//go:build !amd64 || purego

package weights

func (p *probe) run() int { return p.runPlain() }
