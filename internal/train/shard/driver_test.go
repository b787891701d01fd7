package shard_test

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/model/modelfile"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/shard"
)

// This file is a driver like the one in python/doccls/spark, without Spark.

const keptKey, endKey = -1, -2

type piece struct {
	key   int
	bytes []byte
}

func appendPieces(b []byte, pieces ...piece) []byte {
	for _, p := range pieces {
		b = binary.LittleEndian.AppendUint64(b, uint64(p.key))
		b = append(binary.LittleEndian.AppendUint64(b, uint64(len(p.bytes))), p.bytes...)
	}
	return b
}

func readPiece(r io.Reader) (piece, error) {
	var header [2]int64
	if err := binary.Read(r, binary.LittleEndian, &header); err != nil {
		return piece{}, err
	}
	p := piece{int(header[0]), make([]byte, header[1])}
	_, err := io.ReadFull(r, p.bytes)
	return p, err
}

func only(kept bool, pieces []piece) []piece {
	return slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return (p.key == keptKey) != kept })
}

func work(ctx context.Context, task piece, in []piece) (made []piece, err error) {
	var out bytes.Buffer
	err = shard.Work(ctx, bytes.NewReader(appendPieces(nil, slices.Concat([]piece{task}, in, []piece{{key: endKey}})...)), &out)
	for err == nil {
		var p piece
		if p, err = readPiece(&out); p.key == endKey {
			break
		}
		made = append(made, p)
	}
	return made, err
}

func obey(ctx context.Context, orders io.Reader, replies io.Writer, sets map[string][][]piece) error {
	for {
		p, err := readPiece(orders)
		if errors.Is(err, io.EOF) {
			return nil
		}
		var o struct {
			Verb, From, With, To string
			Groups               int
		}
		if err := cmp.Or(err, json.Unmarshal(p.bytes, &o)); err != nil {
			return err
		}
		from, ok := sets[o.From]
		if !ok {
			return fmt.Errorf("no set %q", o.From)
		}
		var to [][]piece
		switch o.Verb {
		case "map":
			p, err = readPiece(orders)
			for g := 0; g < len(from) && err == nil; g++ {
				in := from[g]
				if o.With != "" {
					in = slices.Concat(in, sets[o.With][g])
				}
				to = append(to, nil)
				to[g], err = work(ctx, piece{g, p.bytes}, in)
			}
		case "keep":
			for _, group := range from {
				to = append(to, only(true, group))
			}
		case "group":
			all := only(false, slices.Concat(from...))
			slices.SortStableFunc(all, func(a, b piece) int { return a.key - b.key })
			to = make([][]piece, o.Groups)
			for _, p := range all {
				to[p.key%o.Groups] = append(to[p.key%o.Groups], p)
			}
			delete(sets, o.From)
		case "collect":
			_, err = replies.Write(appendPieces(nil, append(only(false, slices.Concat(from...)), piece{key: endKey})...))
			delete(sets, o.From)
		case "drop":
			delete(sets, o.From)
		}
		if sets[o.To] = to; err != nil {
			return err
		}
	}
}

// trainOnCluster trains on partitions of JSON Lines, with one shard for each.
func trainOnCluster(ctx context.Context, partitions [][]byte, rows shard.RowFormat, opts classifier.Options) (*classifier.Model, *shard.Cluster, error) {
	var input [][]piece
	for _, lines := range partitions {
		input = append(input, []piece{{0, lines}})
	}
	ordersIn, ordersOut := io.Pipe()
	repliesIn, repliesOut := io.Pipe()
	done := make(chan error)
	go func() {
		err := obey(ctx, bufio.NewReader(ordersIn), repliesOut, map[string][][]piece{"input": input})
		repliesOut.CloseWithError(err)
		ordersIn.CloseWithError(err)
		done <- err
	}()
	opts.Memory = cmp.Or(opts.Memory, 2e9)
	cluster := shard.NewCluster(repliesIn, ordersOut, rows, len(partitions), opts.Memory)
	result, err := train.OnCluster(ctx, cluster, train.Job{Recipe: plan.Recipe{Kernel: opts.Kernel, Tolerance: opts.Tolerance, Memory: opts.Memory}})
	if err := errors.Join(err, ordersOut.Close(), repliesIn.Close(), <-done); err != nil {
		return nil, nil, err
	}
	model, err := classifier.Load(modelfile.Encode(result.Model))
	return model, cluster, err
}
