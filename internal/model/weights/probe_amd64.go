//go:build !purego

package weights

// run is runPlain as one loop, which works while it waits for memory.
func (p *probe) run() int {
	t := p.table
	return runPipelined(p, t.index.Pilots, t.slots, t.rows, min(64, 2+t.machines)) // A dense row reaches into the next cache line.
}

//go:noescape
func runPipelined(p *probe, pilots []uint16, table []uint64, rows []byte, reach int) int
