// Package output writes results as aligned tables, CSV and JSON.
//
// Labels, file names and documents come from outside, so in each format they
// stay text: no escape code reaches a terminal, and no formula a spreadsheet.
package output
