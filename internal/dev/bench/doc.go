// Package bench measures the doccls command beside its peers, on one machine
// in one run, and makes synthetic corpora to measure how it scales.
//
// Its command is internal/dev/bench/cmd:
//
//	go run ./internal/dev/bench/cmd compare -peers fasttext,sklearn CORPUS...
//	go run ./internal/dev/bench/cmd race -copies banking77=100 CORPUS...
//	go run ./internal/dev/bench/cmd threads CORPUS...
//	go run ./internal/dev/bench/cmd growth CORPUS...
//	go run ./internal/dev/bench/cmd classes 100 1000 10000
//	go run ./internal/dev/bench/cmd generate -bytes 100MB -classes 20 -words 200 CORPUS
//
// A corpus is a folder that holds train and test, each a table, an archive or
// a folder. For one with several labels a document, the peers are those of
// compare -script internal/dev/bench/tagging.py.
package bench
