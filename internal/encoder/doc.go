// Package encoder turns a text into the unit vector that a pretrained
// sentence-transformers model of the BERT family gives it.
//
// [Open] finds the model's files, in a folder or through package hub, refuses
// what it does not implement, and loads the layers. [Encoder.Encode] cuts texts
// with package tokenizer, runs BERT in the arithmetic of package matrix, and
// pools the tokens' vectors.
//
// A text's vector has the same bits whatever the other texts, the number of
// threads and the processor. Its cosine with the float32 original is above 0.9999
// for the two named models.
package encoder
