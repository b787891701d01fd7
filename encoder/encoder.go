// Package encoder lets a program use pretrained sentence encoders: the kernel
// embed("MODEL"), and the Embed and Teacher of classifier.Options. Import it for
// that effect:
//
//	import _ "github.com/doccls/doccls/encoder"
//
// MODEL is "english", "multilingual", a folder, or the name of a
// sentence-transformers model of the BERT family on the Hugging Face hub. It is
// downloaded when it is first named, into the hub's standard cache, under HF_HOME,
// HF_ENDPOINT, HF_TOKEN and HF_HUB_OFFLINE. No text leaves the machine.
//
// A program without this import links neither the encoder nor its downloads.
package encoder

import (
	"context"

	"github.com/doccls/doccls/internal/encoder"
	"github.com/doccls/doccls/internal/kernel/embedding"
)

func init() { Watch(Downloads{}) }

// Downloads hears of an encoder's download. Either function may be nil.
type Downloads struct {
	// Notify is told what is about to be downloaded, and how large it is.
	Notify func(message string)
	// Progress counts bytes.
	Progress func(done, total int64)
}

// Watch sets who hears of downloads, which are otherwise silent. Call it before using an encoder.
func Watch(d Downloads) {
	embedding.Use(func(ctx context.Context, want embedding.Identity) (*embedding.Encoder, error) {
		e, err := encoder.Open(ctx, encoder.Identity{Name: want.Name, Revision: want.Revision, Checksum: want.Checksum}, encoder.Options(d))
		if err != nil {
			return nil, err
		}
		id := e.Identity()
		return &embedding.Encoder{
			Identity: embedding.Identity{Name: id.Name, Revision: id.Revision, Checksum: id.Checksum, Dimensions: e.Dimensions()},
			Encode:   e.Encode,
		}, nil
	})
}
