package shard

import "github.com/doccls/doccls/internal/train/plan"

// A Census is that of a cluster's documents, with the rows that were none.
type Census struct {
	plan.Census
	// NoLabel counts the rows that were left out for having none.
	NoLabel int
	// Skipped counts the rows that could not be read, and Causes gives the first few.
	Skipped int
	Causes  []string
}

const mostCauses = 10

func (c *Census) merge(o *Census) {
	c.Merge(&o.Census)
	c.Skipped, c.NoLabel = c.Skipped+o.Skipped, c.NoLabel+o.NoLabel
	c.Causes = append(c.Causes, o.Causes[:min(len(o.Causes), mostCauses-len(c.Causes))]...)
}
