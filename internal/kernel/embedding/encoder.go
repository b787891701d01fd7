// Package embedding gives documents the vectors that a kernel's encoders make of them.
//
// It links no encoder. A program that wants one imports the public package encoder,
// which calls [Use].
package embedding

import (
	"context"
	"fmt"
	"sync"
)

// An Identity says exactly which weights an encoder has.
type Identity struct {
	// Name is as a kernel writes it. Revision is that on the hub, or "" for a folder.
	Name       string `json:"name"`
	Revision   string `json:"revision,omitempty"`
	Checksum   string `json:"checksum"`
	Dimensions int    `json:"dimensions"`
}

// An Encoder turns texts into vectors of unit length. It is safe for concurrent use.
type Encoder struct {
	Identity
	// Encode tells progress, if that is not nil, how many texts are done.
	Encode func(ctx context.Context, texts []string, threads int, progress func(done int)) ([][]float32, error)
}

// An Opener returns the encoder of a name. It refuses one that lacks the revision or
// the checksum, where those are given.
type Opener func(ctx context.Context, want Identity) (*Encoder, error)

// An Error says why an encoder cannot be opened.
type Error struct{ error }

func (e Error) Unwrap() error { return e.error }

// Opening takes a while, so the process keeps each encoder that it has opened.
var process struct {
	sync.Mutex
	open   Opener
	opened []*Encoder
}

// Use sets how encoders are opened from now on, and returns how they were.
func Use(open Opener) (before Opener) {
	process.Lock()
	defer process.Unlock()
	before, process.open, process.opened = process.open, open, nil
	return before
}

// Open is the [Opener] that Use was given.
func Open(ctx context.Context, want Identity) (*Encoder, error) {
	process.Lock()
	defer process.Unlock()
	for _, e := range process.opened {
		if e.Name == want.Name && (want.Checksum == "" || e.Checksum == want.Checksum) {
			return e.remembering(ctx), nil
		}
	}
	if process.open == nil {
		return nil, fmt.Errorf(`the encoder %q needs the import _ "github.com/doccls/doccls/encoder"`, want.Name)
	}
	e, err := process.open(ctx, want)
	if err != nil {
		return nil, Error{err}
	}
	process.opened = append(process.opened, e)
	return e, nil
}
