// Package filter parts the rows of tables into those that pass a [Rule] and the
// rest, without changing a row.
//
// [Plan] says which inputs go to which outputs, and [Job.Run] carries that out, but
// for the shards whose receipts show that the same work made their outputs.
// Rows are read and decided as for classify. What is written is never made from
// the documents: text is cut from a copy of the input's bytes at the places that
// the reader reports, and Parquet is read a second time, in step.
package filter
