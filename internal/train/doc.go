// Package train takes labelled documents to a calibrated model.
//
// There is one driver, [Job.run]: choose, extract, split, fit, calibrate, refit. [Train]
// gives it documents in memory or, beyond a bound, on disk, and [OnCluster]
// those on Spark. Searches, audits and experiments need only its middle, and
// hand their own plans and splits to [Dataset.Try].
package train
