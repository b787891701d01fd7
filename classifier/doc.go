// Package classifier trains models on labelled documents, and classifies new ones.
//
//	model, err := classifier.Train(ctx, corpora.Open("mail/"), classifier.Options{})
//	answer := model.Classify(text)
//
// [Train] learns each class against the rest, with an SVM or a perceptron over a
// kernel. A sum of spectrum kernels is trained on explicit weights, in time
// linear in the text; any other kernel on rows of its Gram matrix. Confidence is
// calibrated on documents that a second fit did not see.
//
// The same documents, options and seed give the same model bytes, whatever the
// number of threads.
package classifier
