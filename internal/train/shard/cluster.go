package shard

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/train/plan"
)

// A Cluster is a Store whose pieces are elsewhere. It sends orders to a driver,
// which moves and keeps the pieces and runs Work on each group. The driver
// starts with the set "input": rows of JSON, in pieces of whole lines.
type Cluster struct {
	replies *bufio.Reader
	orders  *bufio.Writer
	rows    RowFormat
	// partitions is the least number of shards.
	partitions int
	memory     int64

	census *Census
	// state is the set whose kept pieces are the shards' coefficients, and steps
	// says how much of their last proposal was accepted.
	state set
	steps []float32
	maps  int
	// Rounds counts the rounds of CoCoA+. Sent is the bytes that each shard got
	// in all of them, and Received those that came back.
	Rounds         int
	Sent, Received int64
}

type clusterKey struct{}

// WithCluster returns a context under which classifier.Train takes its documents from
// a cluster, which its exported options have no place for.
func WithCluster(ctx context.Context, c *Cluster) context.Context {
	return context.WithValue(ctx, clusterKey{}, c)
}

// ClusterOf returns that of [WithCluster], or nil.
func ClusterOf(ctx context.Context) *Cluster {
	c, _ := ctx.Value(clusterKey{}).(*Cluster)
	return c
}

// An order is one of these:
//
//	map      To is the output of a task, which follows, on the groups of From,
//	         each with the kept pieces of the same group of With
//	group    To is the pieces of From, in Groups groups by the remainder of their
//	         key, sorted by key, then by the group that made them, then as made
//	keep     To is the kept pieces of From
//	collect  reply with the pieces of From, group after group
//	drop     forget From
//
// Only map and keep see kept pieces.
type order struct {
	Verb   string `json:"verb"`
	From   set    `json:"from"`
	With   set    `json:"with,omitempty"`
	To     set    `json:"to,omitempty"`
	Groups int    `json:"groups,omitempty"`
}

// NewCluster returns the store behind a driver's pipes. memory is what each
// worker may use.
func NewCluster(replies io.Reader, orders io.Writer, rows RowFormat, partitions int, memory int64) *Cluster {
	return &Cluster{replies: bufio.NewReader(replies), orders: bufio.NewWriter(orders), rows: rows, partitions: partitions, memory: memory}
}

func (c *Cluster) send(o order) error {
	b, err := json.Marshal(o)
	if err == nil {
		err = writePiece(c.orders, piece{0, b})
	}
	if err != nil {
		return err
	}
	return c.orders.Flush()
}

// start orders a map, and returns the name of its output.
func (c *Cluster) start(t task, from, with set) (set, error) {
	c.maps++
	to := set(fmt.Sprint("map", c.maps))
	if err := c.send(order{Verb: "map", From: from, With: with, To: to}); err != nil {
		return to, err
	}
	return to, emitValue(0, t, func(p piece) error {
		if t.Step == roundStep {
			c.Rounds, c.Sent = c.Rounds+1, c.Sent+int64(len(p.bytes))
		}
		return writePiece(c.orders, p)
	})
}

// collect yields a set's pieces, unless err is not nil.
func (c *Cluster) collect(ctx context.Context, from set, err error) pieces {
	return func(yield func(piece, error) bool) {
		if err == nil {
			err = ctx.Err()
		}
		if err == nil {
			err = c.send(order{Verb: "collect", From: from})
		}
		if err != nil {
			yield(piece{}, err)
			return
		}
		readPieces(c.replies)(yield)
	}
}

// Census implements Store.
func (c *Cluster) Census(ctx context.Context) (*plan.Census, error) {
	if c.census != nil {
		return &c.census.Census, nil
	}
	read, err := c.start(task{Step: ingestStep, Rows: c.rows}, "input", "")
	if err == nil {
		err = c.send(order{Verb: "keep", From: read, To: documentSet})
	}
	all := new(Census)
	for p, err := range c.collect(ctx, read, err) {
		var part Census
		if err == nil {
			err = decodeValue(p.bytes, &part)
		}
		if err != nil {
			return nil, err
		}
		all.merge(&part)
	}
	if all.Skipped > 0 && !c.rows.SkipBadRows {
		return nil, setting.Errorf("%s; %v leaves out such rows (%d in all)", all.Causes[0], setting.SkipBadRows, all.Skipped)
	}
	if all.Documents == 0 && all.NoLabel > 0 {
		return nil, setting.Errorf("no row has a label; name their column with %v", setting.LabelColumn)
	}
	c.census = all
	return &all.Census, nil
}

// Skipped returns how many rows the census left out, and the first few causes.
func (c *Cluster) Skipped() (rows int, causes []string) { return c.census.Skipped, c.census.Causes }

// NoLabel returns how many rows the census left out for having none.
func (c *Cluster) NoLabel() int { return c.census.NoLabel }

func (c *Cluster) shuffle(_ context.Context, t task, from, to set) error {
	out, err := c.start(t, from, "")
	if err != nil {
		return err
	}
	return c.send(order{Verb: "group", From: out, To: to, Groups: t.Groups})
}

func (c *Cluster) gather(ctx context.Context, t task, from set) pieces {
	out, err := c.start(t, from, "")
	return c.collect(ctx, out, err)
}

func (c *Cluster) drop(s set) error { return c.send(order{Verb: "drop", From: s}) }

func (c *Cluster) shards(size int64) int { return max(c.partitions, 1+int(size/max(1, c.memory/8))) }

// fanIn is the most shards whose slices all come here to be added. Those of more
// shards are first added up across the cluster.
const fanIn = 16

// reduce runs a task that emits slices on each shard, and yields pieces that add
// up to their sum.
func (c *Cluster) reduce(ctx context.Context, t task) pieces {
	return func(yield func(piece, error) bool) {
		before := c.state
		out, err := c.start(t, rowSet, before)
		if err == nil && t.Step == roundStep {
			c.state = out + "-kept"
			err = c.send(order{Verb: "keep", From: out, To: c.state})
		}
		if err == nil && t.Groups > fanIn {
			if err = c.send(order{Verb: "group", From: out, To: "slices", Groups: fanIn}); err == nil {
				out, err = c.start(task{Step: sumStep}, "slices", "")
			}
		}
		for p, err := range c.collect(ctx, out, err) {
			if t.Step == roundStep {
				c.Received += int64(len(p.bytes))
			}
			if !yield(p, err) || err != nil {
				return
			}
		}
		if before != "" {
			if err := c.drop(before); err != nil {
				yield(piece{}, err)
			}
		}
	}
}

func (c *Cluster) tally(ctx context.Context, t task, counts [][]uint32) error {
	all := cut(counts)
	for p, err := range c.reduce(ctx, t) {
		if err == nil {
			err = addSlice(all, p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Work is a cluster's worker. It reads a task, keyed by the number of a group,
// and then that group's pieces, and writes the pieces that the task makes.
func Work(ctx context.Context, in io.Reader, out io.Writer) error {
	r, w := bufio.NewReader(in), bufio.NewWriter(out)
	first, err := readPiece(r, nil)
	if err != nil {
		return err
	}
	var t task
	if err := decodeValue(first.bytes, &t); err != nil {
		return err
	}
	if err := t.prepare(); err != nil {
		return err
	}
	if err := t.run(ctx, first.key, readPieces(r), func(p piece) error { return writePiece(w, p) }); err != nil {
		return err
	}
	if err := writePiece(w, piece{key: endKey}); err != nil {
		return err
	}
	return w.Flush()
}
