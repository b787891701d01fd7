// Package parquet reads the rows of a Parquet file, spells their values, and
// copies them to another.
//
// Rows and values are parquet-go's. Around it stand what it lacks: a limit on
// the sizes that a file claims, errors in place of its panics, silence about
// fastparquet's padding, and Arrow's categories.
package parquet
